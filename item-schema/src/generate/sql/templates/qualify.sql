-- A function resolves names by its caller's search_path, which differs in a restore or a materialized view. So this
-- block writes the schema names, which are known only now, into the marked places of the bodies above. A SET clause
-- would cost time at each call, and a procedure that commits cannot have one.
DO $$
DECLARE
    own regnamespace := ${own_schema};
    tables regnamespace := (SELECT relnamespace FROM pg_class WHERE oid = to_regclass(${table_as_text}));
    definition text;
BEGIN
    FOR definition IN
        SELECT pg_get_functiondef(oid) FROM pg_proc
        WHERE pronamespace = own AND starts_with(proname, 'items_') AND strpos(prosrc, ${own_marker}) > 0
    LOOP
        definition := replace(definition, ${table_marker}, coalesce(tables, own) || '.');
        EXECUTE replace(definition, ${own_marker}, own || '.');
    END LOOP;
END
$$;

