-- The migrations, as functions that read and write no table.
--
-- A function that migrates one entry returns its new `Data`, or a JSON string that says why the
-- entry has to stay as it is. `module` is always a name in lower case.

SET client_encoding = 'UTF8';
BEGIN;

${functions}-- The newest version of each module that is not retired.
CREATE OR REPLACE FUNCTION ${schema}items_version(module text) RETURNS integer
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT (jsonb
        ${versions} ->> module)::integer
$$;

-- The keys that `Data` has at one version or another. Only speed depends on them.
CREATE OR REPLACE FUNCTION ${schema}items_usual_keys(module text) RETURNS text[]
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT CASE
${usual_keys}        WHEN module IS NOT NULL THEN ARRAY['schemaVersion']
    END
$$;

-- NULL if the entry is at the newest version already.
CREATE OR REPLACE FUNCTION ${schema}items_migrate_entry(entry jsonb, module text) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    data jsonb := entry -> ${body_schema}items_entry_key(entry, 'Data');
    newest integer := ${body_schema}items_version(module);
    version_key text := 'schemaVersion';
    version numeric;
BEGIN
    IF jsonb_typeof(data) IS DISTINCT FROM 'object' OR ${body_schema}items_entry_key(entry, 'StructName') IS NULL THEN
        RETURN to_jsonb(text 'expected one "StructName", and one "Data" that is an object');
    END IF;

    IF data - ${body_schema}items_usual_keys(module) <> '{}' THEN
        version_key := ${body_schema}items_key_in_any_case(data, version_key);
    END IF;
    version := ${body_schema}items_integer(coalesce(data -> version_key, '1'), 1, 4294967295);
    IF version_key IS NULL OR version IS NULL THEN
        RETURN to_jsonb(text 'schemaVersion: expected one version, an integer from 1');
    ELSIF version = newest THEN
        RETURN NULL;
    ELSIF version > newest THEN
        RETURN to_jsonb(format('version %s is newer than this SQL, which knows %s', version, newest));
    ELSIF version_key <> 'schemaVersion' THEN
        data := data - version_key;
    END IF;

${dispatch}
    RETURN NULL;
END
$$;

-- The list with its entries migrated, or NULL if none of them changes.
CREATE OR REPLACE FUNCTION ${schema}items_migrated(list jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    migrated jsonb;
    candidate jsonb;
    entry jsonb;
    data jsonb;
    module text;
    seen text[];
BEGIN
    -- A long list is stored compressed. This unpacks it once, and not once for each entry.
    list := list #> '{}';
    IF jsonb_typeof(list) IS DISTINCT FROM 'array' OR ${body_schema}items_is_too_deep(list) THEN
        RETURN NULL;
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        entry := list -> i;
        module := ${body_schema}items_fold(${body_schema}items_entry_name(entry));
        -- The game reads only the first entry of a name, and carries the others as they are.
        CONTINUE WHEN coalesce(${body_schema}items_version(module), 1) = 1 OR module = ANY (seen);
        seen := array_append(seen, module);
        data := ${body_schema}items_migrate_entry(entry, module);
        IF jsonb_typeof(data) = 'object' THEN
            candidate := jsonb_set(coalesce(migrated, list), ARRAY[i::text, ${body_schema}items_entry_key(entry, 'Data')], data);
            migrated := CASE WHEN ${body_schema}items_excess(candidate) IS NULL THEN candidate ELSE migrated END;
        END IF;
    END LOOP;
    RETURN migrated;
END
$$;

-- The list with its entries migrated. Anything but a list comes back as it is.
CREATE OR REPLACE FUNCTION ${schema}items_migrate_list(list jsonb) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT coalesce(${body_schema}items_migrated(list), list)
$$;

-- What keeps a list from being current once it is migrated. Entries count from 0.
CREATE OR REPLACE FUNCTION ${schema}items_obstacles(list jsonb) RETURNS TABLE (entry integer, name text, reason text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1 AS $$
DECLARE
    module text;
    data jsonb;
    seen text[];
BEGIN
    list := ${body_schema}items_migrate_list(list) #> '{}';
    IF list IS NULL OR jsonb_typeof(list) = 'null' THEN
        RETURN;
    ELSIF jsonb_typeof(list) <> 'array' OR ${body_schema}items_is_too_deep(list) THEN
        reason := 'expected a list, with at most 100 levels of nesting';
        RETURN NEXT;
        RETURN;
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        entry := i;
        name := ${body_schema}items_entry_name(list -> i);
        module := ${body_schema}items_fold(name);
        data := CASE WHEN ${body_schema}items_version(module) IS NOT NULL THEN ${body_schema}items_migrate_entry(list -> i, module) END;
        reason := CASE
            WHEN name IS NULL THEN 'expected an object with a "StructName"'
            WHEN ${body_schema}items_version(module) IS NULL THEN NULL
            WHEN module = ANY (seen) THEN 'an earlier entry has this name'
            WHEN jsonb_typeof(data) = 'object'
                THEN ${body_schema}items_excess(jsonb_set(list, ARRAY[i::text, ${body_schema}items_entry_key(list -> i, 'Data')], data))
            ELSE ${body_schema}items_text(data)
        END;
        seen := array_append(seen, module);
        IF reason IS NOT NULL THEN
            RETURN NEXT;
        END IF;
    END LOOP;
END
$$;

-- A module's `Data` at the newest version: NULL if the list lacks the module, and a JSON string if
-- the entry cannot get there.
CREATE OR REPLACE FUNCTION ${schema}items_current_data(list jsonb, module text) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    entry jsonb;
    data jsonb;
BEGIN
    list := list #> '{}';
    IF jsonb_typeof(list) IS DISTINCT FROM 'array' OR ${body_schema}items_is_too_deep(list) THEN
        RETURN NULL;
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        entry := list -> i;
        CONTINUE WHEN ${body_schema}items_fold(${body_schema}items_entry_name(entry)) IS DISTINCT FROM module;
        data := ${body_schema}items_migrate_entry(entry, module);
        IF (data -> 'schemaVersion')::integer < ${body_schema}items_version(module) THEN
            RETURN to_jsonb(text 'only the game can migrate it further');
        ELSIF pg_column_size(data) >= 512 AND ${body_schema}items_excess(jsonb_set(list, ARRAY[i::text, ${body_schema}items_entry_key(entry, 'Data')], data)) IS NOT NULL THEN
            RETURN to_jsonb(text 'once migrated, the list would be past a limit');
        END IF;
        RETURN coalesce(data, entry -> ${body_schema}items_entry_key(entry, 'Data'));
    END LOOP;
    RETURN NULL;
END
$$;

-- The steps of modules that are gone.
DO $$
DECLARE
    stale regprocedure;
BEGIN
    FOR stale IN
        SELECT oid FROM pg_proc
        WHERE pronamespace = ${own_schema}
            AND obj_description(oid, 'pg_proc') = ${mark}
            AND proname::text <> ALL (${names})
    LOOP
        EXECUTE format('DROP FUNCTION %s', stale);
    END LOOP;
END
$$;

${qualify}COMMIT;
