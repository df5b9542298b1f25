-- The backfill. Run `CALL items_migrate()` outside a transaction. It commits after each batch, so
-- it can be stopped at any time, and run again.

SET client_encoding = 'UTF8';

CREATE OR REPLACE PROCEDURE ${schema}items_migrate(batch_size integer DEFAULT 1000)
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
    head record;
    tail record;
    changed bigint;
    total_read bigint := 0;
    total_changed bigint := 0;
BEGIN
    IF batch_size IS NULL OR batch_size < 1 THEN
        RAISE EXCEPTION 'batch_size must be at least 1';
    END IF;

    SELECT item.${key} AS key INTO head FROM ${table} AS item
    WHERE item.${key} IS NOT NULL ORDER BY 1 LIMIT 1;
    WHILE FOUND LOOP
        SELECT batch.key, count(*) OVER () AS size INTO tail
        FROM (
            SELECT item.${key} AS key FROM ${table} AS item
            WHERE item.${key} >= head.key ORDER BY 1 LIMIT batch_size
        ) AS batch
        ORDER BY 1 DESC LIMIT 1;
        EXIT WHEN NOT FOUND;

        changed := NULL;
        BEGIN
            -- While a batch waits for one row it blocks saves to the others, and could deadlock
            -- with one. So it soon lets go of them all, and starts over.
            SET LOCAL lock_timeout = '100ms';
            WITH batch AS MATERIALIZED (
                SELECT item.${key} AS key, item.ctid AS place, ${schema}items_migrated(item.${column}) AS list
                FROM ${table} AS item
                WHERE item.${key} BETWEEN head.key AND tail.key
            )
            -- A row that was saved in the meantime has moved, and is migrated afresh from that save.
            UPDATE ${table} AS item
            SET ${column} = CASE WHEN item.ctid = batch.place THEN batch.list ELSE ${schema}items_migrate_list(item.${column}) END
            FROM batch
            WHERE item.${key} = batch.key
                AND item.${key} BETWEEN head.key AND tail.key
                AND batch.list IS NOT NULL
                AND (item.ctid = batch.place OR ${schema}items_migrated(item.${column}) IS NOT NULL);
            GET DIAGNOSTICS changed = ROW_COUNT;
        EXCEPTION WHEN lock_not_available OR deadlock_detected OR serialization_failure THEN
            RAISE NOTICE 'items_migrate: a row from % to % is busy; trying again', head.key, tail.key;
        END;
        COMMIT;

        IF changed IS NULL THEN
            PERFORM pg_sleep(0.1);
            CONTINUE;
        END IF;
        total_read := total_read + tail.size;
        total_changed := total_changed + changed;
        RAISE NOTICE 'items_migrate: % read, % rewritten, up to %', total_read, total_changed, tail.key;

        SELECT item.${key} AS key INTO head FROM ${table} AS item
        WHERE item.${key} > tail.key ORDER BY 1 LIMIT 1;
    END LOOP;
    RAISE NOTICE 'items_migrate: done, % read, % rewritten; items_stuck lists what SQL cannot migrate', total_read, total_changed;
END
$$;
