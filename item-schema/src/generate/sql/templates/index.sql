-- The index for `@>`. It is built without blocking saves, which cannot be done in a transaction.

SET client_encoding = 'UTF8';

-- A build that was stopped leaves an index that exists, but serves no query.
DO $$
BEGIN
    IF EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass(${index_as_text}) AND NOT indisvalid) THEN
        DROP INDEX ${schema}${index};
    END IF;
END
$$;

CREATE INDEX CONCURRENTLY IF NOT EXISTS ${index}
ON ${table} USING gin (${column} jsonb_path_ops);
