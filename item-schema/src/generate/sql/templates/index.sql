-- The index for `@>`. It is built without blocking saves, which cannot be done in a transaction.

SET client_encoding = 'UTF8';

-- A build that was stopped leaves an index that exists, but serves no query. Only a concurrent drop
-- lets saves go on, and that cannot be put under a condition. So such an index is given a name
-- that is always dropped: first too, in case this file was stopped in between.
DROP INDEX CONCURRENTLY IF EXISTS ${schema}${abandoned};
DO $$
BEGIN
    IF EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass(${index_as_text}) AND NOT indisvalid) THEN
        ALTER INDEX ${schema}${index} RENAME TO ${abandoned};
    END IF;
END
$$;
DROP INDEX CONCURRENTLY IF EXISTS ${schema}${abandoned};

CREATE INDEX CONCURRENTLY IF NOT EXISTS ${index}
ON ${table} USING gin (${column} jsonb_path_ops);
