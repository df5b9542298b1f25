-- A whole save in one statement: it costs one round trip, and no lock waits on the network.
--
-- Each list comes sorted by key, and characters are locked first. From then on a call waits for
-- another only to insert, and inserts go in order of key, so two calls cannot deadlock.
-- An error of class IT has the keys that it is about as its detail.
--
-- Plans are made once and kept. `character_id + 0` and the settings hold them to the primary
-- key, whatever the statistics say.
CREATE FUNCTION persistence_write(changes jsonb) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    owners bigint[] := '{}';
    saved record;
    item bigint;
    owner bigint;
BEGIN
    FOR saved IN
        SELECT * FROM jsonb_to_recordset(changes -> 'characters') AS given (
            character_id bigint, revision bigint, ticket bigint, format integer,
            last_handle bigint, rolls numeric, cooldowns jsonb)
    LOOP
        IF saved.revision = 0 THEN
            INSERT INTO persistence_characters
                (character_id, revision, ticket, format, last_handle, rolls, cooldowns)
            VALUES (saved.character_id, 1, saved.ticket, saved.format, saved.last_handle, saved.rolls, saved.cooldowns)
            ON CONFLICT DO NOTHING;
        ELSE
            UPDATE persistence_characters
            SET revision = revision + 1, ticket = saved.ticket, format = saved.format,
                last_handle = saved.last_handle, rolls = saved.rolls, cooldowns = saved.cooldowns
            WHERE character_id = saved.character_id AND revision = saved.revision;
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
    END LOOP;

    BEGIN
        FOR saved IN
            SELECT * FROM jsonb_to_recordset(changes -> 'items') AS given (
                handle bigint, character_id bigint, definition text, count bigint, container bigint,
                slot jsonb, equipment_state text, numbers jsonb, tags jsonb, state_modules text)
        LOOP
            item := saved.handle;
            UPDATE persistence_items
            SET character_id = saved.character_id, definition = saved.definition, count = saved.count,
                container = saved.container, slot = saved.slot, equipment_state = saved.equipment_state,
                numbers = saved.numbers, tags = saved.tags, state_modules = saved.state_modules::jsonb
            WHERE handle = item AND character_id + 0 = ANY (owners);
            CONTINUE WHEN FOUND;

            INSERT INTO persistence_items
                (handle, character_id, definition, count, container, slot, equipment_state, numbers, tags, state_modules)
            VALUES (item, saved.character_id, saved.definition, saved.count, saved.container, saved.slot,
                saved.equipment_state, saved.numbers, saved.tags, saved.state_modules::jsonb)
            ON CONFLICT DO NOTHING;
            IF NOT FOUND THEN
                SELECT character_id INTO owner FROM persistence_items WHERE handle = item;
                RAISE 'owned elsewhere' USING ERRCODE = 'IT002', DETAIL = concat_ws(' ', item, owner);
            END IF;
        END LOOP;
    EXCEPTION WHEN data_exception OR check_violation OR program_limit_exceeded THEN
        RAISE USING MESSAGE = SQLERRM, ERRCODE = 'IT003', DETAIL = item;
    END;

    -- Modules that the game has not touched stay as they are, since a backfill may have.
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
    END LOOP;
    FOR item IN SELECT jsonb_array_elements_text(changes -> 'removed_containers') LOOP
        DELETE FROM persistence_containers WHERE handle = item AND character_id + 0 = ANY (owners);
    END LOOP;
END
$$;
