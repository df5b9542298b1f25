-- The index for `@>`. It is built without blocking saves, which cannot be done in a transaction.

SET client_encoding = 'UTF8';

-- A stopped build leaves an invalid index. Only a concurrent drop lets saves continue, and that cannot be made
-- conditional. So an invalid index is renamed, and that name is always dropped. It is also dropped first, in case this
-- file was stopped between the two.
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
