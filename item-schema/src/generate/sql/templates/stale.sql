-- Drops the functions that were generated for an earlier contract, or by an earlier release, and are no longer used.
DO $$
DECLARE
    own regnamespace := ${own_schema};
    stale regprocedure;
BEGIN
    FOR stale IN
        SELECT oid FROM pg_proc
        WHERE pronamespace = own AND (
            obj_description(oid, 'pg_proc') = ${own_mark} AND proname::text <> ALL (${names})
            OR format('%s(%s)', proname, oidvectortypes(proargtypes)) = ANY (${retired})
        )
    LOOP
        EXECUTE format('DROP FUNCTION %s', stale);
    END LOOP;
END
$$;
