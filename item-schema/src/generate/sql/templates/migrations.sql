-- The migrations, as functions that read and write no table.
--
-- A function that migrates one entry returns its new `Data`, or a JSON string that says why the
-- entry has to stay as it is. For a module with `was` or `split` it returns a list of whole entries
-- in place of `Data`. `module` is always a name in lower case.

SET client_encoding = 'UTF8';
BEGIN;

${functions}-- The newest version of each module that is not retired, by each name that it has had.
CREATE OR REPLACE FUNCTION ${schema}items_version(module text) RETURNS integer
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT (jsonb
        ${versions} ->> module)::integer
$$;

-- The newest name for each name that `was` or `split` can make or change, and NULL for any other.
CREATE OR REPLACE FUNCTION ${schema}items_lineage(module text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT jsonb
        ${lineages} ->> module
$$;

-- The keys that `Data` has at any version. They affect only speed.
CREATE OR REPLACE FUNCTION ${schema}items_usual_keys(module text) RETURNS text[]
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT CASE
${usual_keys}        WHEN module IS NOT NULL THEN ARRAY['schemaVersion']
    END
$$;

-- What `items_normalized` gives for the `Data` of a module, by its newest name. NULL unless a migration can end at
-- that version.
CREATE OR REPLACE FUNCTION ${schema}items_normalized_at(module text, version numeric, data jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
${layouts}    RETURN NULL;
END
$$;

-- Whether two entries of a module load as equal. Each is given as `[version, data, other keys]`.
CREATE OR REPLACE FUNCTION ${schema}items_are_same(module text, a jsonb, b jsonb) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    one jsonb;
    other jsonb;
BEGIN
    IF a = b OR a - 1 <> b - 1 THEN
        RETURN a = b;
    END IF;
    one := ${body_schema}items_normalized_at(module, (a ->> 0)::numeric, a -> 1);
    other := ${body_schema}items_normalized_at(module, (a ->> 0)::numeric, b -> 1);
    RETURN coalesce(one -> 'problem' = 'null' AND other -> 'problem' = 'null', false) AND CASE
        WHEN one -> 'unknown_keys' = '0' AND other -> 'unknown_keys' = '0' AND a -> 2 = '{}' THEN one -> 'meaning' = other -> 'meaning'
        ELSE one -> 'canonical' = other -> 'canonical'
    END;
END
$$;

-- Migrates one entry. NULL if it is already at the newest version.
CREATE OR REPLACE FUNCTION ${schema}items_migrate_entry(entry jsonb, module text) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    data jsonb := entry -> 'Data';
    newest integer := ${body_schema}items_version(module);
    version_key text := 'schemaVersion';
    version numeric;
BEGIN
    IF entry - ARRAY['StructName', 'Data'] <> '{}' THEN
        data := CASE WHEN ${body_schema}items_entry_key(entry, 'StructName') IS NOT NULL THEN entry -> ${body_schema}items_entry_key(entry, 'Data') END;
    END IF;
    IF jsonb_typeof(data) IS DISTINCT FROM 'object' THEN
        RETURN to_jsonb(text 'expected one "StructName", and one "Data" that is an object');
    END IF;

    IF data - ${body_schema}items_usual_keys(module) <> '{}' THEN
        version_key := ${body_schema}items_key_in_any_case(data, version_key);
    END IF;
    version := ${body_schema}items_integer(coalesce(data -> version_key, '1'), 1, 4294967295);
    IF version_key IS NULL OR version IS NULL THEN
        RETURN to_jsonb(text 'schemaVersion: expected one version, an integer from 1');
${ranges}    ELSIF version = newest THEN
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

-- Migrates the entries that a `was` or `split` affects. `modules` has the name of each at its position, and NULL
-- elsewhere. Two entries that give the same module collapse into one if their values are equal. Otherwise the entry
-- under the newer name is migrated, and the other stays. NULL if nothing changes.
CREATE OR REPLACE FUNCTION ${schema}items_regrouped(list jsonb, modules text[], resting jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    has_rivals boolean := cardinality(array_remove(modules, NULL)) > 1;
    -- For each module's newest name, the entry that gives it, without its name. It is null if that entry cannot be
    -- read.
    taken jsonb := '{}';
    module text;
    place integer;
    entry jsonb;
    given jsonb;
    kept jsonb;
    claims jsonb;
    name text;
    candidate jsonb;
    migrated jsonb;
BEGIN
    FOREACH module IN ARRAY ${related}::text[] LOOP
        place := array_position(modules, module);
        CONTINUE WHEN place IS NULL;
        entry := list -> (place - 1);
        given := CASE
            WHEN ${body_schema}items_is_within(entry, resting -> module) THEN '"resting"'
            ELSE ${body_schema}items_migrate_entry(entry, module)
        END;
        kept := CASE jsonb_typeof(given)
            WHEN 'array' THEN jsonb_set(given, '{0}', ${body_schema}items_other_keys(entry) || (given -> 0))
            WHEN 'object' THEN jsonb_build_array(jsonb_set(entry, ARRAY[${body_schema}items_entry_key(entry, 'Data')], given))
        END;

        IF has_rivals THEN
            module := ${body_schema}items_lineage(module);
            given := CASE WHEN given IS NULL THEN jsonb_build_array(entry) ELSE coalesce(kept, '[]') END;
            claims := '{}';
            FOR i IN REVERSE jsonb_array_length(given) - 1 .. 0 LOOP
                entry := given -> i;
                name := ${body_schema}items_lineage(${body_schema}items_fold(${body_schema}items_entry_name(entry)));
                entry := jsonb_build_array(
                    ${body_schema}items_entry_version(entry),
                    ${body_schema}items_data_at(entry, ${body_schema}items_entry_version(entry)::integer),
                    ${body_schema}items_other_keys(entry)
                );
                IF (CASE WHEN taken -> name <> 'null' THEN ${body_schema}items_are_same(name, taken -> name, entry) END) THEN
                    kept := kept - i;
                ELSIF taken ? name OR taken ? module THEN
                    kept := NULL;
                    claims := '{}';
                    EXIT;
                ELSE
                    claims := jsonb_set(claims, ARRAY[name], entry);
                END IF;
            END LOOP;
            taken := jsonb_build_object(module, NULL) || claims || taken;
        END IF;
        CONTINUE WHEN kept IS NULL;

        candidate := CASE kept WHEN '[]' THEN list - (place - 1) ELSE jsonb_set(list, ARRAY[(place - 1)::text], kept -> 0) END;
        FOR i IN 1 .. jsonb_array_length(kept) - 1 LOOP
            candidate := jsonb_insert(candidate, ARRAY[(place + i - 2)::text], kept -> i, true);
        END LOOP;
        CONTINUE WHEN ${body_schema}items_excess(candidate) IS NOT NULL;
        IF NOT has_rivals THEN
            RETURN candidate;
        END IF;
        list := candidate;
        migrated := candidate;
        modules := modules[: place - 1] || array_fill(NULL::text, ARRAY[jsonb_array_length(kept)]) || modules[place + 1 :];
    END LOOP;
    RETURN migrated;
END
$$;

-- The list with its entries at their newest versions, or NULL if none of them changes. `resting` has,
-- for a name, the least and the greatest version at which its entry is left alone.
CREATE OR REPLACE FUNCTION ${schema}items_upgraded(list jsonb, resting jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    migrated jsonb;
    candidate jsonb;
    entry jsonb;
    data jsonb;
    module text;
    seen text[];
    related text[];
    is_behind boolean := false;
BEGIN
    -- A long list is stored compressed. This unpacks it once, and not once for each entry.
    list := list #> '{}';
    IF jsonb_typeof(list) IS DISTINCT FROM 'array' OR ${body_schema}items_is_too_deep(list) THEN
        RETURN NULL;
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        entry := list -> i;
        module := ${body_schema}items_fold(${body_schema}items_entry_name(entry));
        IF ${body_schema}items_lineage(module) IS NOT NULL THEN
            related := coalesce(related, array_fill(NULL::text, ARRAY[jsonb_array_length(list)]));
            related[i + 1] := module;
            is_behind := is_behind OR ${body_schema}items_entry_version(entry) < ${body_schema}items_version(module);
            CONTINUE;
        END IF;
        -- The game reads only the first entry of a name, and carries the others as they are.
        CONTINUE WHEN coalesce(${body_schema}items_version(module), 1) = 1 OR module = ANY (seen);
        seen := array_append(seen, module);
        CONTINUE WHEN ${body_schema}items_is_within(entry, resting -> module);
        data := ${body_schema}items_migrate_entry(entry, module);
        IF jsonb_typeof(data) = 'object' THEN
            candidate := jsonb_set(coalesce(migrated, list), ARRAY[i::text, ${body_schema}items_entry_key(entry, 'Data')], data);
            migrated := CASE WHEN ${body_schema}items_excess(candidate) IS NULL THEN candidate ELSE migrated END;
        END IF;
    END LOOP;
    IF is_behind THEN
        RETURN coalesce(${body_schema}items_regrouped(coalesce(migrated, list), related, resting), migrated);
    END IF;
    RETURN migrated;
END
$$;

${migrated}
-- The list with its entries migrated. Anything but a list comes back as it is.
CREATE OR REPLACE FUNCTION ${schema}items_migrate_list(list jsonb) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT coalesce(${body_schema}items_migrated(list), list)
$$;

-- The entries that are still not current after the list is migrated, and why. Entries count from 0.
CREATE OR REPLACE FUNCTION ${schema}items_obstacles(list jsonb) RETURNS TABLE (entry integer, name text, reason text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1 AS $$
DECLARE
    module text;
    data jsonb;
    seen text[];
    listed integer[] := '{}';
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
            WHEN ${body_schema}items_is_within(list -> i, jsonb ${resting} -> module) THEN NULL
            WHEN jsonb_typeof(data) IN ('object', 'array') THEN coalesce(
                ${body_schema}items_excess(CASE jsonb_typeof(data)
                    WHEN 'array' THEN (list - i) || data
                    ELSE jsonb_set(list, ARRAY[i::text, ${body_schema}items_entry_key(list -> i, 'Data')], data)
                END),
                CASE WHEN ${body_schema}items_upgraded(list, ${resting}) IS NULL
                    THEN 'another entry has the same module, with another value'
                    ELSE 'once migrated, an entry of this list would not go down to the version that is written'
                END
            )
            ELSE ${body_schema}items_text(data)
        END;
        seen := array_append(seen, module);
        IF reason IS NOT NULL THEN
            listed := listed || i;
            RETURN NEXT;
        END IF;
    END LOOP;
${stays}END
$$;

-- A module's `Data` at the newest version: NULL if the list lacks the module, and a JSON string if
-- the entry cannot be migrated.
CREATE OR REPLACE FUNCTION ${schema}items_current_data(list jsonb, module text) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    entry jsonb;
    data jsonb;
    name text;
    is_held boolean := false;
BEGIN
    list := list #> '{}';
    IF jsonb_typeof(list) IS DISTINCT FROM 'array' OR ${body_schema}items_is_too_deep(list) THEN
        RETURN NULL;
    ELSIF ${body_schema}items_lineage(module) IS NOT NULL THEN
        module := ${body_schema}items_lineage(module);
        list := coalesce(${body_schema}items_upgraded(list, '{}'), list);
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        entry := list -> i;
        name := ${body_schema}items_fold(${body_schema}items_entry_name(entry));
        IF name IS DISTINCT FROM module THEN
            is_held := is_held OR ${body_schema}items_lineage(name) = module;
            CONTINUE;
        END IF;
        data := ${body_schema}items_migrate_entry(entry, module);
        IF data IS NULL THEN
            RETURN entry -> ${body_schema}items_entry_key(entry, 'Data');
        ELSIF jsonb_typeof(data) = 'array' THEN
            RETURN to_jsonb(text 'it cannot be split');
        ELSIF (data -> 'schemaVersion')::integer < ${body_schema}items_version(module) THEN
            RETURN to_jsonb(text 'only the game can migrate it further');
        ELSIF pg_column_size(data) >= 512 AND ${body_schema}items_excess(jsonb_set(list, ARRAY[i::text, ${body_schema}items_entry_key(entry, 'Data')], data)) IS NOT NULL THEN
            RETURN to_jsonb(text 'once migrated, the list would be past a limit');
        END IF;
        RETURN data;
    END LOOP;
    RETURN CASE WHEN is_held THEN to_jsonb(text 'it stays under an older name') END;
END
$$;

-- Drops the rollback, which was generated for the previous contract. Running its file makes it again.
DO $$
DECLARE
    command text;
BEGIN
    FOR command IN
        SELECT format('DROP VIEW %s', oid::regclass) FROM pg_class
        WHERE relnamespace = ${own_schema} AND strpos(obj_description(oid, 'pg_class'), ${rollback_mark}) > 0
    LOOP
        EXECUTE command;
    END LOOP;
    FOR command IN
        SELECT format('DROP ROUTINE %s', oid::regprocedure) FROM pg_proc
        WHERE pronamespace = ${own_schema} AND obj_description(oid, 'pg_proc') = ${rollback_mark}
    LOOP
        EXECUTE command;
    END LOOP;
END
$$;

${drop_stale}
${qualify}COMMIT;
