CREATE OR REPLACE PROCEDURE ${schema}${name}(batch_size integer DEFAULT 1000)
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
    progress pg_type := (SELECT type FROM pg_type AS type WHERE oid = pg_typeof(NULL::${body_schema}item_migration_progress));
    -- NULL if this role is not allowed to record its progress.
    functions text;
    resumed_at text;
    head record;
    tail record;
    changed bigint;
    total_read bigint := 0;
    total_changed bigint := 0;
BEGIN
    IF batch_size IS NULL OR batch_size < 1 THEN
        RAISE EXCEPTION 'batch_size must be at least 1';
    END IF;

    -- At a stricter isolation level, a save that overlapped a batch would make one of the two fail.
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;

    SELECT item.${key} AS key INTO head FROM ${body_table} AS item
    WHERE item.${key} IS NOT NULL ORDER BY 1 LIMIT 1;
    IF (
        SELECT bool_and(has_table_privilege(progress.typrelid, privilege))
        FROM unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS privilege
    ) THEN
        SELECT encode(sha256(convert_to('${name}' || string_agg(prosrc, '' ORDER BY prosrc COLLATE "C"), 'UTF8')), 'hex')
        INTO functions FROM pg_proc
        WHERE pronamespace = progress.typnamespace AND starts_with(proname, 'items_');
        SELECT run.last_key INTO resumed_at FROM ${body_schema}item_migration_progress AS run
        WHERE run.role = current_user AND run.functions = functions;
    ELSE
        RAISE NOTICE '${name}: this role may not write %, so a stopped run will start over', progress.typname;
    END IF;
    IF resumed_at IS NOT NULL THEN
        RAISE NOTICE '${name}: going on after %', resumed_at;
        head.key := resumed_at;
        SELECT item.${key} AS key INTO head FROM ${body_table} AS item
        WHERE item.${key} > head.key ORDER BY 1 LIMIT 1;
    END IF;

    LOOP
        SELECT batch.key, count(*) OVER () AS size INTO tail
        FROM (
            SELECT item.${key} AS key FROM ${body_table} AS item
            WHERE item.${key} >= head.key ORDER BY 1 LIMIT batch_size
        ) AS batch
        ORDER BY 1 DESC LIMIT 1;
        IF NOT FOUND THEN
            -- Old entries may have been saved since an earlier run passed their rows. With no time
            -- limit to stop it, this run goes through the whole table once more.
            EXIT WHEN resumed_at IS NULL OR current_setting('statement_timeout') <> '0';
            resumed_at := NULL;
            total_read := 0;
            SELECT item.${key} AS key INTO head FROM ${body_table} AS item
            WHERE item.${key} IS NOT NULL ORDER BY 1 LIMIT 1;
            CONTINUE;
        END IF;

        BEGIN
            -- While a batch waits for one row it blocks saves to the others, and could deadlock
            -- with one. So it soon releases all its locks, and starts over.
            SET LOCAL lock_timeout = '100ms';
            -- A migration changes no item's meaning, so a server that has the item loaded can still save it.
            SET LOCAL persistence.keeps_revision = on;
            WITH batch AS MATERIALIZED (
                SELECT item.${key} AS key, item.ctid AS place, ${rewritten}(item.${column}) AS list
                FROM ${body_table} AS item
                WHERE item.${key} BETWEEN head.key AND tail.key
            )
            -- A row that was saved in the meantime has a new `ctid`, and is migrated again from that save.
            UPDATE ${body_table} AS item
            SET ${column} = CASE WHEN item.ctid = batch.place THEN batch.list ELSE coalesce(${rewritten}(item.${column}), item.${column}) END
            FROM batch
            WHERE item.${key} = batch.key
                AND item.${key} BETWEEN head.key AND tail.key
                AND batch.list IS NOT NULL
                AND (item.ctid = batch.place OR ${rewritten}(item.${column}) IS NOT NULL);
            GET DIAGNOSTICS changed = ROW_COUNT;
            IF functions IS NOT NULL THEN
                INSERT INTO ${body_schema}item_migration_progress VALUES (current_user, functions, tail.key::text)
                ON CONFLICT (role) DO UPDATE SET functions = excluded.functions, last_key = excluded.last_key;
            END IF;
        EXCEPTION WHEN lock_not_available OR deadlock_detected OR serialization_failure THEN
            changed := NULL;
            RAISE NOTICE '${name}: a row from % to % is busy; trying again', head.key, tail.key;
        END;
        COMMIT AND CHAIN;

        IF changed IS NULL THEN
            PERFORM pg_sleep(0.1);
            CONTINUE;
        END IF;
        total_read := total_read + tail.size;
        total_changed := total_changed + changed;
        RAISE NOTICE '${name}: % read, % rewritten, up to %', total_read, total_changed, tail.key;

        SELECT item.${key} AS key INTO head FROM ${body_table} AS item
        WHERE item.${key} > tail.key ORDER BY 1 LIMIT 1;
    END LOOP;

    IF functions IS NOT NULL THEN
        DELETE FROM ${body_schema}item_migration_progress AS run WHERE run.role = current_user;
    END IF;
    RAISE NOTICE '${name}: done, % read, % rewritten; ${the_rest}', total_read, total_changed;
END
$$;
