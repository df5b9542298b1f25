-- A row for each item of each record. The rows of one record have the same time, actor and cause.
--
-- `before` and `after` are an item as a save has it. They are `json`, which takes every list of modules.
-- An owner is NULL where no save has the item: it is not there, or lies on the ground.
CREATE TABLE persistence_history (
    handle bigint,
    at timestamptz,
    actor bigint,
    cause text,
    note text,
    from_owner bigint,
    from_definition text,
    from_count bigint,
    from_container bigint,
    from_transit boolean NOT NULL DEFAULT false,
    to_owner bigint,
    to_definition text,
    to_count bigint,
    to_transit boolean NOT NULL DEFAULT false,
    came_from bigint[] NOT NULL DEFAULT '{}',
    went_into bigint[] NOT NULL DEFAULT '{}',
    is_restored boolean NOT NULL DEFAULT false,
    before json,
    after json,
    PRIMARY KEY (handle, at)
);
CREATE INDEX ON persistence_history (at);
CREATE INDEX ON persistence_history (from_owner, at) WHERE from_owner IS NOT NULL;
CREATE INDEX ON persistence_history (to_owner, at) WHERE to_owner IS DISTINCT FROM from_owner;

-- Stands for a definition or a cause in an index, whose rows have at most 2,704 bytes.
CREATE FUNCTION persistence_digest(value text) RETURNS bytea
LANGUAGE sql IMMUTABLE AS $$
    SELECT sha256(decode(replace(value, E'\\', E'\\\\'), 'escape'))
$$;

-- What a character should have besides what its rows of history add up to: its starting balance, and what has been pruned.
CREATE TABLE persistence_balances (
    character_id bigint NOT NULL,
    definition text NOT NULL,
    count bigint NOT NULL
);
CREATE UNIQUE INDEX persistence_balances_key ON persistence_balances (character_id, persistence_digest(definition));
-- Logical replication needs this of a table without a primary key.
ALTER TABLE persistence_balances REPLICA IDENTITY FULL;

-- The characters that have a starting balance. Each gets one with its first record.
CREATE TABLE persistence_audited (character_id bigint PRIMARY KEY REFERENCES persistence_characters ON DELETE CASCADE);

CREATE TABLE persistence_pruned_flows (
    definition text NOT NULL,
    cause text NOT NULL,
    created bigint NOT NULL,
    destroyed bigint NOT NULL
);
CREATE UNIQUE INDEX persistence_pruned_flows_key ON persistence_pruned_flows (persistence_digest(definition), persistence_digest(cause));
ALTER TABLE persistence_pruned_flows REPLICA IDENTITY FULL;

-- A row outlasts its arrival, so that a repeat does nothing. That of a grant stays for good.
CREATE TABLE persistence_deliveries (
    key text PRIMARY KEY,
    character_id bigint NOT NULL,
    sender bigint,
    cause text,
    -- What is created when it arrives.
    goods jsonb NOT NULL DEFAULT '[]',
    sent_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    arrived_at timestamptz
);
CREATE INDEX ON persistence_deliveries (character_id) WHERE arrived_at IS NULL;
CREATE INDEX ON persistence_deliveries (arrived_at) WHERE arrived_at IS NOT NULL AND NOT starts_with(key, 'grant-');

-- The items that are on their way. A bag comes before what is in it.
CREATE TABLE persistence_sent_items (
    key text REFERENCES persistence_deliveries ON DELETE CASCADE,
    position integer,
    handle bigint NOT NULL,
    definition text NOT NULL,
    count bigint NOT NULL,
    item json NOT NULL,
    PRIMARY KEY (key, position)
);
CREATE INDEX ON persistence_sent_items (handle);

CREATE VIEW persistence_holders WITH (security_invoker) AS
SELECT handle, character_id, false AS in_transit, definition, count FROM persistence_items
UNION ALL
SELECT handle, character_id, true, definition, count FROM persistence_sent_items JOIN persistence_deliveries USING (key);

-- Each row of history as what one character has gained or lost.
CREATE VIEW persistence_movements WITH (security_invoker) AS
SELECT from_owner AS character_id, at, actor, cause, handle, from_definition AS definition, -from_count AS count
FROM persistence_history WHERE from_owner IS NOT NULL
UNION ALL
SELECT from_owner, at, actor, cause, handle, to_definition, to_count
FROM persistence_history WHERE from_owner = to_owner
UNION ALL
SELECT to_owner, at, actor, cause, handle, to_definition, to_count
FROM persistence_history WHERE to_owner IS DISTINCT FROM from_owner AND to_owner IS NOT NULL;

CREATE VIEW persistence_totals WITH (security_invoker) AS
SELECT character_id, definition, sum(stored)::bigint AS stored, sum(expected)::bigint AS expected
FROM (
    SELECT character_id, definition, count AS stored, 0::bigint AS expected FROM persistence_holders
    UNION ALL SELECT character_id, definition, 0, count FROM persistence_balances
    UNION ALL SELECT character_id, definition, 0, count FROM persistence_movements
) AS parts
GROUP BY character_id, definition;

-- It is empty while what is stored is what the history says.
CREATE VIEW persistence_audit WITH (security_invoker) AS
SELECT * FROM persistence_totals WHERE stored <> expected AND character_id IN (SELECT character_id FROM persistence_audited);

-- No two rows of `persistence_items` share a handle, so one of each pair is in transit.
CREATE VIEW persistence_doubled WITH (security_invoker) AS
SELECT * FROM (
    SELECT *, count(*) OVER (PARTITION BY handle) AS copies
    FROM persistence_holders WHERE handle IN (SELECT handle FROM persistence_sent_items)
) AS held WHERE copies > 1;

-- What each record leaves over of each definition. A split or a trade leaves nothing.
CREATE VIEW persistence_net_movements WITH (security_invoker) AS
SELECT at, coalesce(cause, '') AS cause, definition, sum(count)::bigint AS count
FROM persistence_movements GROUP BY at, actor, cause, definition HAVING sum(count) <> 0;

CREATE VIEW persistence_flows WITH (security_invoker) AS
SELECT definition, cause, sum(created)::bigint AS created, sum(destroyed)::bigint AS destroyed
FROM (
    SELECT definition, cause, greatest(count, 0) AS created, greatest(-count, 0) AS destroyed FROM persistence_net_movements
    UNION ALL SELECT definition, cause, created, destroyed FROM persistence_pruned_flows
) AS parts
GROUP BY definition, cause;

-- An item's rows, with those of the stacks that it was split from and merged into, for up to 100 of each.
CREATE FUNCTION persistence_story(item bigint) RETURNS SETOF persistence_history
LANGUAGE sql STABLE SET jit = off AS $$
    WITH RECURSIVE stacks (handle, since, until, hops) AS (
        SELECT item, '-infinity'::timestamptz, 'infinity'::timestamptz, 0
        UNION
        SELECT other.handle, other.since, other.until, stacks.hops + 1
        FROM stacks
        JOIN persistence_history AS h ON h.handle = stacks.handle AND h.at BETWEEN stacks.since AND stacks.until,
        LATERAL (
            SELECT unnest(h.came_from), stacks.since, h.at WHERE h.from_count IS NULL AND stacks.since = '-infinity'
            UNION ALL
            SELECT unnest(h.went_into), h.at, stacks.until WHERE h.to_count IS NULL AND stacks.until = 'infinity'
        ) AS other (handle, since, until)
        WHERE stacks.hops < 100
    )
    SELECT DISTINCT ON (h.at, h.handle) h.*
    FROM stacks, LATERAL (
        SELECT * FROM persistence_history WHERE handle = stacks.handle AND at BETWEEN stacks.since AND stacks.until OFFSET 0
    ) AS h
    ORDER BY h.at, h.handle
$$;

CREATE FUNCTION persistence_history_of(owner bigint, since timestamptz, until timestamptz) RETURNS SETOF persistence_history
LANGUAGE sql STABLE AS $$
    SELECT * FROM persistence_history
    WHERE (from_owner = owner OR to_owner = owner AND to_owner IS DISTINCT FROM from_owner) AND at >= since AND at < until
    ORDER BY at, handle
$$;

-- Takes what a character has now as right.
CREATE FUNCTION persistence_accept(owner bigint) RETURNS void
LANGUAGE plpgsql SET jit = off SET enable_seqscan = off AS $$
BEGIN
    -- The row's lock makes two calls take turns, so that no difference is added twice.
    INSERT INTO persistence_audited SELECT character_id FROM persistence_characters WHERE character_id = owner
    ON CONFLICT (character_id) DO UPDATE SET character_id = excluded.character_id;
    INSERT INTO persistence_balances AS own
    SELECT character_id, definition, stored - expected FROM persistence_totals
    WHERE character_id = owner AND stored <> expected ORDER BY definition
    ON CONFLICT (character_id, persistence_digest(definition)) DO UPDATE SET count = own.count + excluded.count;
END
$$;

-- What a save is stored with. It runs after `persistence_write` and in its transaction, so the characters are locked and
-- up to date. After a lost reply the same comes again, and takes effect once.
--
-- A long backlog comes in several calls of one transaction. The earlier ones have only `history` and `sent`.
CREATE FUNCTION persistence_record(outbox jsonb) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    -- The balances follow a save that no records explain.
    adjusted jsonb := outbox -> 'adjusted';
    is_recorded boolean := (outbox ->> 'is_recorded')::boolean;
    given record;
    owner bigint;
BEGIN
    IF outbox -> 'history' <> '[]' THEN
        INSERT INTO persistence_history (handle, at, actor, cause, note, from_owner, from_definition, from_count, from_container,
            from_transit, to_owner, to_definition, to_count, to_transit, came_from, went_into, before, after)
        SELECT handle, at, actor, cause, note, from_owner, from_definition, from_count, from_container,
            from_transit, to_owner, to_definition, to_count, to_transit, came_from, went_into, before::json, after::json
        FROM jsonb_to_recordset(outbox -> 'history') AS h (
            handle bigint, at timestamptz, actor bigint, cause text, note text, from_owner bigint, from_definition text,
            from_count bigint, from_container bigint, from_transit boolean, to_owner bigint, to_definition text, to_count bigint,
            to_transit boolean, came_from bigint[], went_into bigint[], before text, after text)
        ON CONFLICT DO NOTHING;
    END IF;

    IF outbox -> 'sent' <> '[]' OR outbox -> 'arrived' <> '[]' THEN
        FOR given IN
            SELECT * FROM jsonb_to_recordset(outbox -> 'sent')
            AS d (key text, character_id bigint, sender bigint, cause text, goods jsonb, items jsonb)
        LOOP
            INSERT INTO persistence_deliveries (key, character_id, sender, cause, goods)
            VALUES (given.key, given.character_id, given.sender, given.cause, given.goods) ON CONFLICT DO NOTHING;
            CONTINUE WHEN NOT FOUND;
            WITH sent AS (
                INSERT INTO persistence_sent_items
                SELECT given.key, position, handle, definition, count, item::json
                FROM jsonb_to_recordset(given.items) AS i (position integer, handle bigint, definition text, count bigint, item text)
                RETURNING definition, count
            )
            SELECT adjusted || coalesce(jsonb_agg(jsonb_build_array(given.character_id, definition, count)), '[]') INTO adjusted
            FROM sent WHERE NOT is_recorded;
        END LOOP;

        WITH arrived AS (
            UPDATE persistence_deliveries SET arrived_at = clock_timestamp()
            WHERE key = ANY (ARRAY(SELECT jsonb_array_elements(outbox -> 'arrived') ->> 1)) AND arrived_at IS NULL
            RETURNING key, character_id
        ), gone AS (
            DELETE FROM persistence_sent_items AS i USING arrived WHERE i.key = arrived.key RETURNING character_id, definition, count
        )
        SELECT adjusted || coalesce(jsonb_agg(jsonb_build_array(character_id, definition, -count)), '[]') INTO adjusted
        FROM gone WHERE NOT is_recorded;

        -- The save must not keep a delivery that was cancelled, redirected or replaced after the server had read it.
        SELECT one ->> 0 INTO owner FROM jsonb_array_elements(outbox -> 'arrived') AS one
        WHERE NOT EXISTS (
            SELECT FROM persistence_deliveries
            WHERE key = one ->> 1 AND character_id = (one ->> 0)::bigint AND arrived_at IS NOT NULL
                AND persistence_digest(goods::text) = decode(outbox -> 'digests' ->> key, 'hex') OFFSET 0);
        IF FOUND THEN
            RAISE 'stale delivery' USING ERRCODE = 'IT001', DETAIL = owner;
        END IF;
    END IF;

    IF NOT is_recorded THEN
        INSERT INTO persistence_balances AS own
        SELECT (one ->> 0)::bigint, one ->> 1, sum((one ->> 2)::bigint) FROM jsonb_array_elements(adjusted) AS one
        WHERE EXISTS (SELECT FROM persistence_audited WHERE character_id = (one ->> 0)::bigint)
        GROUP BY 1, 2 ORDER BY 1, 2
        ON CONFLICT (character_id, persistence_digest(definition)) DO UPDATE SET count = own.count + excluded.count;
        RETURN;
    END IF;
    FOR owner IN
        SELECT id::bigint FROM jsonb_array_elements_text(outbox -> 'owners') AS id
        WHERE NOT EXISTS (SELECT FROM persistence_audited WHERE character_id = id::bigint)
    LOOP
        PERFORM persistence_accept(owner);
    END LOOP;
END
$$;

-- Grants new items under a key of the caller's, such as an order's number. It gives false for a repeat, which does nothing.
--
-- `goods` is a list such as [{"definition": "sword", "count": 2}]. Each may also have `numbers`, `tags` and `stateModules`,
-- as an item of a save does.
CREATE FUNCTION persistence_grant(key text, character_id bigint, goods jsonb, cause text DEFAULT 'Grant') RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    one jsonb;
    whole jsonb := '[]';
BEGIN
    IF coalesce(key, '') = '' OR character_id IS NULL OR jsonb_typeof(goods) IS DISTINCT FROM 'array' OR goods = '[]' THEN
        RAISE 'a grant takes a key, a character, and a list such as [{"definition": "sword", "count": 2}]'
        USING ERRCODE = 'invalid_parameter_value';
    END IF;
    FOR one IN SELECT jsonb_array_elements(goods) LOOP
        IF jsonb_typeof(one) = 'object' THEN
            one := '{"count": 1, "numbers": {}, "tags": [], "stateModules": []}' || one;
        END IF;
        IF NOT coalesce(one @@ 'strict $.definition.type() == "string" && $.definition != "" && $.count.type() == "number"
                && $.count >= 1 && $.count <= 4294967295 && $.count.floor() == $.count && $.stateModules.type() == "array"
                && $.tags.type() == "array" && !exists($.tags[*] ? (@.type() != "string"))
                && $.numbers.type() == "object" && !exists($.numbers.* ? (@.type() != "number"))', false)
            OR one ->> 'definition' ~ E'[\\x01-\\x1f]'
            OR (SELECT count(*) FROM jsonb_object_keys(one)) <> 5
        THEN
            RAISE 'expected a "definition" and a whole "count" from 1, and besides those only "numbers", "tags" and "stateModules", found %', one
            USING ERRCODE = 'invalid_parameter_value';
        END IF;
        IF EXISTS (
            SELECT FROM (SELECT jsonb_array_elements_text(one -> 'tags') UNION ALL SELECT jsonb_object_keys(one -> 'numbers')) AS own (tag)
            WHERE tag !~ E'^[^\\x01-\\x20.,"'']+([.][^\\x01-\\x20.,"'']+)*$'
        ) THEN
            RAISE 'expected tags and names of numbers such as "A.B", with no empty segment, space, quote or comma, found %', one
            USING ERRCODE = 'invalid_parameter_value';
        END IF;
        IF EXISTS (
            SELECT FROM (SELECT 'tag', jsonb_array_elements_text(one -> 'tags') UNION ALL SELECT 'number', jsonb_object_keys(one -> 'numbers')) AS own (kind, tag)
            GROUP BY kind, lower(tag COLLATE "C") HAVING count(*) > 1
        ) THEN
            RAISE 'expected each tag and each name of a number once, in any case, found %', one USING ERRCODE = 'invalid_parameter_value';
        END IF;
        IF one @? 'strict $.numbers.* ? (@.abs() > 1.7976931348623157e308)' THEN
            RAISE 'expected numbers that a double can hold, found %', one USING ERRCODE = 'invalid_parameter_value';
        END IF;
        IF jsonb_array_length(one -> 'stateModules') > 1024 OR one @? 'strict $.stateModules[*] ? (@.type() != "object"
            || !exists(@.keyvalue() ? (@.key like_regex "^StructName$" flag "i" && @.value.type() == "string")))'
        THEN
            RAISE 'expected at most 1,024 "stateModules", each an object with a "StructName", found %', one
            USING ERRCODE = 'invalid_parameter_value';
        END IF;
        whole := whole || jsonb_set(one, '{count}', to_jsonb((one ->> 'count')::numeric::bigint));
    END LOOP;

    INSERT INTO persistence_deliveries (key, character_id, cause, goods)
    VALUES ('grant-' || key, character_id, cause, whole) ON CONFLICT DO NOTHING;
    IF FOUND THEN
        RETURN true;
    END IF;
    PERFORM FROM persistence_deliveries AS d
    WHERE d.key = 'grant-' || persistence_grant.key AND d.character_id = persistence_grant.character_id AND d.goods = whole;
    IF NOT FOUND THEN
        RAISE 'the key % was used for another grant', quote_literal(key) USING ERRCODE = 'IT005';
    END IF;
    RETURN false;
END
$$;

-- Sends a destroyed item back to the character who had it, with all that was in it, and gives that character.
CREATE FUNCTION persistence_restore(item bigint, actor bigint, note text) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    last persistence_history;
    delivery text;
BEGIN
    SELECT * INTO last FROM persistence_history WHERE handle = item ORDER BY at DESC LIMIT 1;
    IF NOT FOUND THEN
        RAISE 'item %: the history has no record of it', item USING ERRCODE = 'IT006';
    END IF;
    -- Of two calls at once, the second finds the flag set.
    UPDATE persistence_history SET is_restored = true
    WHERE handle = item AND at = last.at AND to_count IS NULL AND went_into = '{}' AND from_owner IS NOT NULL AND NOT is_restored;
    IF NOT FOUND THEN
        RAISE 'item %: its last stored record does not destroy it: it still exists, was merged or dropped, or is restored already', item USING ERRCODE = 'IT006';
    ELSIF EXISTS (SELECT FROM persistence_holders WHERE handle = item) THEN
        RAISE 'item %: it is stored already', item USING ERRCODE = 'IT006';
    END IF;

    delivery := concat('restore-', item, '-', (extract(epoch FROM last.at) * 1000000)::bigint);
    INSERT INTO persistence_deliveries (key, character_id, sender, cause) VALUES (delivery, last.from_owner, actor, 'Restore');
    INSERT INTO persistence_sent_items VALUES (delivery, 0, item, last.from_definition, last.from_count, last.before);
    -- One level of bags at a time, without what has been restored by itself.
    LOOP
        WITH inside AS (
            UPDATE persistence_history AS h SET is_restored = true
            WHERE at = last.at AND to_count IS NULL AND went_into = '{}' AND NOT is_restored
                AND from_container IN (SELECT handle FROM persistence_sent_items WHERE key = delivery)
                AND NOT EXISTS (SELECT FROM persistence_history WHERE handle = h.handle AND at > h.at)
                AND NOT EXISTS (SELECT FROM persistence_holders WHERE handle = h.handle)
            RETURNING *
        )
        INSERT INTO persistence_sent_items
        SELECT delivery, (SELECT max(position) FROM persistence_sent_items WHERE key = delivery) + row_number() OVER (),
            handle, from_definition, from_count, before
        FROM inside;
        EXIT WHEN NOT FOUND;
    END LOOP;

    INSERT INTO persistence_history (handle, at, actor, cause, note, to_owner, to_definition, to_count, to_transit, after)
    SELECT handle, (SELECT greatest(clock_timestamp(), last.at + interval '1 microsecond')), actor, 'Restore', note,
        last.from_owner, definition, count, true, i.item
    FROM persistence_sent_items AS i WHERE key = delivery;
    RETURN last.from_owner;
END
$$;

-- Adds some of the records from before a time to the balances and flows, removes them, and tells whether there are more.
CREATE FUNCTION persistence_prune(before_time timestamptz) RETURNS boolean
LANGUAGE plpgsql SET jit = off AS $$
DECLARE
    until timestamptz;
BEGIN
    IF NOT pg_try_advisory_xact_lock('persistence_history'::regclass::oid::bigint) THEN
        RETURN false;
    END IF;
    until := least(before_time, (SELECT at + interval '1 microsecond' FROM persistence_history ORDER BY at OFFSET 5000 LIMIT 1));
    -- It is one statement, so that all of it sees the same rows.
    WITH balances AS (
        INSERT INTO persistence_balances AS own
        SELECT character_id, definition, sum(count) FROM persistence_movements WHERE at < until GROUP BY 1, 2 ORDER BY 1, 2
        ON CONFLICT (character_id, persistence_digest(definition)) DO UPDATE SET count = own.count + excluded.count
    ), flows AS (
        INSERT INTO persistence_pruned_flows AS own
        SELECT definition, cause, sum(greatest(count, 0)), sum(greatest(-count, 0)) FROM persistence_net_movements WHERE at < until GROUP BY 1, 2
        ON CONFLICT (persistence_digest(definition), persistence_digest(cause))
        DO UPDATE SET created = own.created + excluded.created, destroyed = own.destroyed + excluded.destroyed
    )
    DELETE FROM persistence_history WHERE at < until;

    -- A sender whose reply was lost sends again until it hears back.
    DELETE FROM persistence_deliveries WHERE key IN (
        SELECT key FROM persistence_deliveries
        WHERE arrived_at < least(before_time, now() - interval '30 days') AND NOT starts_with(key, 'grant-') LIMIT 5000);
    RETURN until < before_time OR FOUND;
END
$$;
