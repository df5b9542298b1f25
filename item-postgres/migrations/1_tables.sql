CREATE TABLE persistence_characters (
    character_id bigint PRIMARY KEY,
    -- Whoever changes what a character has must raise this first, in the same transaction.
    revision bigint NOT NULL CHECK (revision > 0),
    -- Chosen by the last writer, who knows its own work by it if the reply was lost.
    ticket bigint NOT NULL,
    format integer NOT NULL,
    last_handle bigint,
    rolls numeric(20) NOT NULL,
    cooldowns jsonb NOT NULL
);

-- Recovery lists are here too. A bag is not: it is an item.
CREATE TABLE persistence_containers (
    handle bigint PRIMARY KEY,
    character_id bigint NOT NULL REFERENCES persistence_characters ON DELETE CASCADE,
    kind text NOT NULL,
    tag text,
    layout jsonb NOT NULL,
    rules jsonb NOT NULL
);
CREATE INDEX ON persistence_containers (character_id);

CREATE TABLE persistence_items (
    handle bigint PRIMARY KEY,
    character_id bigint NOT NULL REFERENCES persistence_characters ON DELETE CASCADE,
    definition text NOT NULL,
    count bigint NOT NULL CHECK (count BETWEEN 1 AND 4294967295),
    -- The handle of a container or of a bag.
    container bigint NOT NULL,
    slot jsonb NOT NULL,
    equipment_state text,
    numbers jsonb NOT NULL DEFAULT '{}',
    tags jsonb NOT NULL DEFAULT '[]',
    state_modules jsonb NOT NULL DEFAULT '[]',
    CONSTRAINT state_modules_is_a_list CHECK (jsonb_typeof(state_modules) = 'array'),
    -- jsonb adds spaces and writes out exponents, so a list can come back too long to load.
    CONSTRAINT state_modules_fits_16_mib CHECK (octet_length(state_modules::text) <= 16777216)
);
CREATE INDEX ON persistence_items (character_id);
-- `items gen sql` gives its index this name, and so builds no second one.
CREATE INDEX persistence_items_state_modules_gin
ON persistence_items USING gin (state_modules jsonb_path_ops);

-- A row and no sequence, since a sequence can repeat its last values after a crash.
--
-- Below the range are the handles of a counter that began at 1, and above it those taken from the
-- clock, so a save made with either can be imported.
CREATE TABLE persistence_handles (
    is_the_row boolean PRIMARY KEY DEFAULT true CHECK (is_the_row),
    next_handle bigint NOT NULL CHECK (next_handle BETWEEN 1000000000000 AND 1000000000000000000)
);
INSERT INTO persistence_handles (next_handle) VALUES (1000000000000);

CREATE TABLE persistence_trades (
    first_character_id bigint,
    second_character_id bigint,
    ticket bigint,
    traded_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (first_character_id, second_character_id, ticket)
);

CREATE TABLE persistence_backfills (
    name text PRIMARY KEY,
    last_handle bigint NOT NULL
);
