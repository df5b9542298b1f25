-- The backfill. Run `CALL items_migrate()` outside a transaction. It commits after each batch, so
-- it can be stopped at any time, and the next run goes on from there.

SET client_encoding = 'UTF8';
BEGIN;

-- The progress of each unfinished run. Each role has its own row, since they may see different rows.
-- The name does not begin with `items_`, where a module's view could have it.
CREATE TABLE IF NOT EXISTS ${schema}item_migration_progress (
    role name PRIMARY KEY,
    -- A hash of the generated functions. If it changes, the rows before `last_key` need another pass.
    functions text NOT NULL,
    last_key text NOT NULL
);

${procedure}
${qualify}COMMIT;
