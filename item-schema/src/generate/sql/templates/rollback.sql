-- The rollback. Run `CALL items_rollback()` outside a transaction, once no build that saves the newer
-- versions is left. It commits after each batch, so it can be stopped at any time.

SET client_encoding = 'UTF8';
BEGIN;

${functions}-- The list as the older contract reads it, or NULL if none of its entries changes.
CREATE OR REPLACE FUNCTION ${schema}items_rolled_back(list jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    list := list #> '{}';
    RETURN nullif(
        ${body_schema}items_rollback_list(coalesce(${body_schema}items_upgraded(list, ${resting}), list), false),
        list
    );
END
$$;
COMMENT ON FUNCTION ${schema}items_rolled_back IS ${rollback_mark};

${procedure}COMMENT ON PROCEDURE ${schema}items_rollback IS ${rollback_mark};

DO $$
BEGIN
    IF strpos(coalesce(obj_description(to_regclass(${view}), 'pg_class'), ''), ${rollback_mark}) = 0 AND to_regclass(${view}) IS NOT NULL THEN
        RAISE EXCEPTION '% was not generated, and is in the way; rename it', ${view};
    END IF;
END
$$;

CREATE OR REPLACE VIEW ${schema}items_rollback_stuck (${key}, ${stuck_columns}) WITH (security_invoker = ${is_invoker}) AS
SELECT item.${key}, (stay ->> 0)::integer, ${schema}items_entry_name(older.list -> (stay ->> 0)::integer), stay ->> 1
FROM ${table} AS item,
    coalesce(${schema}items_rolled_back(item.${column}), item.${column}) AS older (list),
    jsonb_array_elements(${schema}items_rollback_list(older.list, true)) AS stay;
COMMENT ON VIEW ${schema}items_rollback_stuck IS ${view_docs};

${qualify}COMMIT;
