-- A list that jsonb cannot hold is kept here as it came, and `state_modules` is then empty.
ALTER TABLE persistence_items ADD COLUMN raw_modules json,
ADD CONSTRAINT modules_are_in_one_column CHECK (raw_modules IS NULL OR state_modules = '[]') NOT VALID;

-- NULL if `state_modules` cannot have it.
CREATE FUNCTION persistence_as_jsonb(list text) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    parsed jsonb;
BEGIN
    parsed := list::jsonb;
    RETURN CASE WHEN jsonb_typeof(parsed) = 'array' AND octet_length(parsed::text) <= 16777216 THEN parsed END;
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
    RETURN NULL;
END
$$;

-- Where the next lease begins. It keeps up with the clock, a hundred handles to the microsecond, so
-- a database that is restored from a backup leases none of those that it has forgotten.
CREATE FUNCTION persistence_first_free_handle(next_handle bigint) RETURNS bigint
LANGUAGE sql AS $$
    SELECT greatest(next_handle, (extract(epoch FROM clock_timestamp()) * 100000000)::bigint)
$$;

-- A lease of one handle, for a row that your own SQL inserts.
CREATE FUNCTION persistence_new_handle() RETURNS bigint
LANGUAGE sql AS $$
    UPDATE persistence_handles SET next_handle = persistence_first_free_handle(next_handle) + 1
    RETURNING next_handle - 1
$$;
ALTER TABLE persistence_items ALTER COLUMN handle SET DEFAULT persistence_new_handle();
ALTER TABLE persistence_containers ALTER COLUMN handle SET DEFAULT persistence_new_handle();

-- Handles from no lease, as imported ones are, whose rows a save has deleted. Such an item may only
-- have gone to the ground, and so may come back.
CREATE TABLE persistence_imported_handles (handle bigint PRIMARY KEY);

-- Whoever changes a character's rows makes every server's copy of it stale. A save raises the revision
-- itself, and a backfill changes no meaning, so those two turn `persistence.keeps_revision` on.
CREATE FUNCTION persistence_raise_revision() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    -- The ticket is made of the transaction's number and time, so it raises each character once.
    EXECUTE format(
        'UPDATE %I.persistence_characters SET revision = revision + 1, ticket = $1 WHERE %s AND ticket <> $1',
        TG_TABLE_SCHEMA, CASE TG_OP WHEN 'TRUNCATE' THEN 'true' ELSE 'character_id = ANY ($2)' END)
    USING (txid_current() << 32) # (extract(epoch FROM now()) * 1000000)::bigint,
        CASE WHEN TG_LEVEL = 'ROW' THEN ARRAY[OLD.character_id, NEW.character_id] END;
    RETURN NULL;
END
$$;

CREATE TRIGGER raise_revision AFTER INSERT OR UPDATE OR DELETE ON persistence_items FOR EACH ROW
WHEN (current_setting('persistence.keeps_revision', true) IS DISTINCT FROM 'on')
EXECUTE FUNCTION persistence_raise_revision();

CREATE TRIGGER raise_revision AFTER INSERT OR UPDATE OR DELETE ON persistence_containers FOR EACH ROW
WHEN (current_setting('persistence.keeps_revision', true) IS DISTINCT FROM 'on')
EXECUTE FUNCTION persistence_raise_revision();

CREATE TRIGGER raise_revision AFTER UPDATE ON persistence_characters FOR EACH ROW
WHEN (NEW.revision = OLD.revision AND NEW.ticket = OLD.ticket)
EXECUTE FUNCTION persistence_raise_revision();

CREATE TRIGGER raise_all_revisions AFTER TRUNCATE ON persistence_items
EXECUTE FUNCTION persistence_raise_revision();

CREATE TRIGGER raise_all_revisions AFTER TRUNCATE ON persistence_containers
EXECUTE FUNCTION persistence_raise_revision();

-- A whole save in one statement: it costs one round trip, and no lock waits on the network.
--
-- Each list comes sorted by key, and characters are locked first. From then on a call waits for
-- another only to insert, and inserts go in order of key, so two calls cannot deadlock.
-- An error of class IT has the keys that it is about as its detail.
--
-- Plans are made once and kept. `character_id + 0` and the settings hold them to the primary
-- key, whatever the statistics say.
CREATE OR REPLACE FUNCTION persistence_write(changes jsonb) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $$
DECLARE
    owners bigint[] := '{}';
    inserted bigint[] := '{}';
    saved record;
    item bigint;
    owner bigint;
    list jsonb;
    raw json;
BEGIN
    PERFORM set_config('persistence.keeps_revision', 'on', true);

    FOR saved IN
        SELECT * FROM jsonb_to_recordset(changes -> 'characters') AS given (
            character_id bigint, revision bigint, follows bigint, ticket bigint, format integer,
            last_handle bigint, rolls numeric, cooldowns jsonb)
    LOOP
        IF saved.revision = 0 THEN
            INSERT INTO persistence_characters
                (character_id, revision, ticket, format, last_handle, rolls, cooldowns)
            VALUES (saved.character_id, 1, saved.ticket, saved.format, saved.last_handle, saved.rolls, saved.cooldowns)
            ON CONFLICT DO NOTHING;
        ELSE
            -- After a restore, a revision's number can come a second time, and its ticket cannot.
            UPDATE persistence_characters
            SET revision = revision + 1, ticket = saved.ticket, format = saved.format,
                last_handle = saved.last_handle, rolls = saved.rolls, cooldowns = saved.cooldowns
            WHERE character_id = saved.character_id AND revision = saved.revision
                AND ticket = coalesce(saved.follows, ticket);
        END IF;
        IF NOT FOUND THEN
            RAISE 'stale revision' USING ERRCODE = 'IT001', DETAIL = saved.character_id;
        END IF;
        owners := owners || saved.character_id;
    END LOOP;

    FOR saved IN
        SELECT * FROM jsonb_to_recordset(changes -> 'containers') AS given (
            id bigint, owner bigint, kind text, tag text, layout jsonb, rules jsonb)
    LOOP
        UPDATE persistence_containers
        SET character_id = saved.owner, kind = saved.kind, tag = saved.tag, layout = saved.layout, rules = saved.rules
        WHERE handle = saved.id AND character_id + 0 = ANY (owners);
        CONTINUE WHEN FOUND;

        INSERT INTO persistence_containers (handle, character_id, kind, tag, layout, rules)
        VALUES (saved.id, saved.owner, saved.kind, saved.tag, saved.layout, saved.rules)
        ON CONFLICT DO NOTHING;
        IF NOT FOUND THEN
            SELECT character_id INTO owner FROM persistence_containers WHERE handle = saved.id;
            RAISE 'owned elsewhere' USING ERRCODE = 'IT002', DETAIL = concat_ws(' ', saved.id, owner);
        END IF;
        inserted := inserted || saved.id;
    END LOOP;

    BEGIN
        FOR saved IN
            SELECT * FROM jsonb_to_recordset(changes -> 'items') AS given (
                handle bigint, character_id bigint, definition text, count bigint, container bigint,
                slot jsonb, equipment_state text, numbers jsonb, tags jsonb, state_modules text)
        LOOP
            item := saved.handle;
            list := CASE saved.state_modules WHEN '[]' THEN '[]' ELSE persistence_as_jsonb(saved.state_modules) END;
            raw := CASE WHEN list IS NULL THEN saved.state_modules END;
            UPDATE persistence_items
            SET character_id = saved.character_id, definition = saved.definition, count = saved.count,
                container = saved.container, slot = saved.slot, equipment_state = saved.equipment_state,
                numbers = saved.numbers, tags = saved.tags, state_modules = coalesce(list, '[]'), raw_modules = raw
            WHERE handle = item AND character_id + 0 = ANY (owners);
            CONTINUE WHEN FOUND;

            INSERT INTO persistence_items (handle, character_id, definition, count, container, slot,
                equipment_state, numbers, tags, state_modules, raw_modules)
            VALUES (item, saved.character_id, saved.definition, saved.count, saved.container, saved.slot,
                saved.equipment_state, saved.numbers, saved.tags, coalesce(list, '[]'), raw)
            ON CONFLICT DO NOTHING;
            IF NOT FOUND THEN
                SELECT character_id INTO owner FROM persistence_items WHERE handle = item;
                RAISE 'owned elsewhere' USING ERRCODE = 'IT002', DETAIL = concat_ws(' ', item, owner);
            END IF;
            inserted := inserted || item;
        END LOOP;
    EXCEPTION WHEN data_exception OR check_violation OR program_limit_exceeded THEN
        RAISE USING MESSAGE = SQLERRM, ERRCODE = 'IT003', DETAIL = item;
    END;

    -- A new row's handle is below every lease to come. Only an import brings one from outside the leased range.
    IF inserted <> '{}' THEN
        SELECT new.handle INTO item
        FROM unnest(inserted) AS new (handle),
            (SELECT persistence_first_free_handle(next_handle) AS first FROM persistence_handles WHERE is_the_row) AS free
        WHERE CASE
            WHEN new.handle BETWEEN 1000000000000 AND 1000000000000000000 THEN new.handle >= free.first
            -- A recovery list that was made while its server had no handle left. Its handle is the owner's
            -- number in a range of 2^58 that the inventory reserves, from 29 * 2^58 on.
            WHEN new.handle >> 58 = 29 THEN false
            ELSE NOT coalesce((changes ->> 'is_import')::boolean, false)
                AND NOT EXISTS (SELECT FROM persistence_imported_handles AS known WHERE known.handle = new.handle)
        END
        LIMIT 1;
        IF FOUND THEN
            RAISE 'not leased' USING ERRCODE = 'IT004', DETAIL = item;
        END IF;
    END IF;

    -- Modules that the game has not touched stay as they are, since a backfill may have migrated them.
    UPDATE persistence_items AS stored
    SET character_id = given.character_id, definition = given.definition, count = given.count,
        container = given.container, slot = given.slot, equipment_state = given.equipment_state,
        numbers = given.numbers, tags = given.tags
    FROM jsonb_to_recordset(changes -> 'items_with_same_modules') AS given (
        handle bigint, character_id bigint, definition text, count bigint, container bigint,
        slot jsonb, equipment_state text, numbers jsonb, tags jsonb)
    WHERE stored.handle = given.handle AND stored.character_id + 0 = ANY (owners);

    FOR item IN SELECT jsonb_array_elements_text(changes -> 'removed_items') LOOP
        DELETE FROM persistence_items WHERE handle = item AND character_id + 0 = ANY (owners);
        CONTINUE WHEN item BETWEEN 1000000000000 AND 1000000000000000000;
        INSERT INTO persistence_imported_handles VALUES (item) ON CONFLICT DO NOTHING;
    END LOOP;
    FOR item IN SELECT jsonb_array_elements_text(changes -> 'removed_containers') LOOP
        DELETE FROM persistence_containers WHERE handle = item AND character_id + 0 = ANY (owners);
        CONTINUE WHEN item BETWEEN 1000000000000 AND 1000000000000000000;
        INSERT INTO persistence_imported_handles VALUES (item) ON CONFLICT DO NOTHING;
    END LOOP;

    PERFORM set_config('persistence.keeps_revision', 'off', true);
END
$$;
