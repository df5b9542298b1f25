--
-- PostgreSQL database dump
--

\restrict 8xZwLFFuARJF3If9yOk1sbuvSm0YzbPDwdU4pnNzZC0cawmomZCtheVdSoyLVJZ

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: items_current_data(jsonb, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_current_data(list jsonb, module text) RETURNS jsonb
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
DECLARE
    entry jsonb;
    data jsonb;
BEGIN
    list := list #> '{}';
    IF jsonb_typeof(list) IS DISTINCT FROM 'array' OR items_is_too_deep(list) THEN
        RETURN NULL;
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        entry := list -> i;
        CONTINUE WHEN items_fold(items_entry_name(entry)) IS DISTINCT FROM module;
        data := items_migrate_entry(entry, module);
        IF (data -> 'schemaVersion')::integer < items_version(module) THEN
            RETURN to_jsonb(text 'only the game can migrate it further');
        END IF;
        RETURN coalesce(data, entry -> items_entry_key(entry, 'Data'));
    END LOOP;
    RETURN NULL;
END
$$;


--
-- Name: items_data_key(jsonb, text, text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_data_key(data jsonb, key text, usual text[]) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
    SELECT CASE WHEN data - usual = '{}' THEN key ELSE items_find_key(data - 'schemaVersion', key) END
$$;


--
-- Name: items_decimal(jsonb, numeric, numeric); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_decimal(value jsonb, low numeric, high numeric) RETURNS numeric
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
DECLARE
    number numeric := items_only(value, 'number')::numeric;
BEGIN
    RETURN CASE WHEN number BETWEEN low AND high THEN trim_scale(round(number, 6)) END;
END
$$;


--
-- Name: items_double(jsonb, double precision, double precision); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_double(value jsonb, low double precision, high double precision) RETURNS double precision
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
DECLARE
    number numeric := items_only(value, 'number')::numeric;
    rounded float8 := CASE WHEN abs(number) < 2.4704e-324 THEN 0 WHEN abs(number) < 1.7976931348623158e308 THEN number::float8 END;
BEGIN
    RETURN CASE WHEN rounded BETWEEN low AND high THEN rounded END;
END
$$;


--
-- Name: items_entry_key(jsonb, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_entry_key(entry jsonb, key text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
    SELECT CASE
        WHEN entry - ARRAY['StructName', 'Data'] = '{}' THEN key
        ELSE items_key_in_any_case(entry, key)
    END
$$;


--
-- Name: items_entry_name(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_entry_name(entry jsonb) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
    SELECT CASE jsonb_typeof(entry -> 'StructName')
        WHEN 'string' THEN entry ->> 'StructName'
        ELSE items_find_name(entry)
    END
$$;


--
-- Name: items_find_key(jsonb, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_find_key(object jsonb, key text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
DECLARE
    keys text[] := ARRAY(SELECT jsonb_object_keys(object));
BEGIN
    IF cardinality(keys) = 1 THEN
        RETURN CASE items_spells(keys[1], key) WHEN true THEN keys[1] WHEN false THEN key END;
    END IF;
    RETURN items_key_in_any_case(object, key);
END
$$;


--
-- Name: items_find_name(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_find_name(entry jsonb) RETURNS text
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
BEGIN
    IF jsonb_typeof(entry) <> 'object' THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT items_text(value) FROM jsonb_each(entry)
        WHERE items_fold(key) = 'structname'
        ORDER BY key <> 'StructName', key COLLATE "C" LIMIT 1
    );
END
$$;


--
-- Name: items_fold(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_fold(word text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
    SELECT lower(word COLLATE "C")
$$;


--
-- Name: items_integer(jsonb, numeric, numeric); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_integer(value jsonb, low numeric, high numeric) RETURNS numeric
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $_$
DECLARE
    number numeric;
BEGIN
    IF jsonb_typeof(value) = 'number' THEN
        number := value::numeric;
    ELSIF items_text(value) COLLATE "C" ~ '^(0|-?[1-9][0-9]{0,19})$' THEN
        number := (value #>> '{}')::numeric;
    END IF;
    RETURN CASE WHEN number BETWEEN low AND high AND number = trunc(number) THEN trunc(number) END;
END
$_$;


--
-- Name: items_is_too_deep(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_is_too_deep(list jsonb) RETURNS boolean
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $_$
    SELECT pg_column_size(list) > 4096 AND jsonb_path_exists(list, 'strict $.**{101}')
$_$;


--
-- Name: items_key(jsonb, text, text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_key(object jsonb, key text, usual text[]) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
    SELECT CASE WHEN object - usual = '{}' THEN key ELSE items_find_key(object, key) END
$$;


--
-- Name: items_key_in_any_case(jsonb, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_key_in_any_case(object jsonb, key text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
BEGIN
    RETURN (
        SELECT CASE count(*) WHEN 0 THEN key WHEN 1 THEN min(spelled) END
        FROM jsonb_object_keys(object) AS spelled
        WHERE items_fold(spelled) = items_fold(key)
    );
END
$$;


--
-- Name: items_member(jsonb, text, jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_member(object jsonb, key text, fallback jsonb DEFAULT NULL::jsonb) RETURNS jsonb
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
BEGIN
    IF jsonb_typeof(object) IS DISTINCT FROM 'object' THEN
        RETURN NULL;
    ELSIF NOT object ? key THEN
        key := items_key_in_any_case(object, key);
    END IF;
    RETURN CASE WHEN key IS NOT NULL THEN coalesce(object -> key, fallback) END;
END
$$;


--
-- Name: items_migrate(integer); Type: PROCEDURE; Schema: public; Owner: -
--

CREATE PROCEDURE public.items_migrate(IN batch_size integer DEFAULT 1000)
    LANGUAGE plpgsql
    AS $$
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

    SELECT item."handle" AS key INTO head FROM "persistence_items" AS item
    WHERE item."handle" IS NOT NULL ORDER BY 1 LIMIT 1;
    WHILE FOUND LOOP
        SELECT batch.key, count(*) OVER () AS size INTO tail
        FROM (
            SELECT item."handle" AS key FROM "persistence_items" AS item
            WHERE item."handle" >= head.key ORDER BY 1 LIMIT batch_size
        ) AS batch
        ORDER BY 1 DESC LIMIT 1;
        EXIT WHEN NOT FOUND;

        changed := NULL;
        BEGIN
            -- While a batch waits for one row it blocks saves to the others, and could deadlock
            -- with one. So it soon lets go of them all, and starts over.
            SET LOCAL lock_timeout = '100ms';
            WITH batch AS MATERIALIZED (
                SELECT item."handle" AS key, item.ctid AS place, items_migrated(item."state_modules") AS list
                FROM "persistence_items" AS item
                WHERE item."handle" BETWEEN head.key AND tail.key
            )
            -- A row that was saved in the meantime has moved, and is migrated afresh from that save.
            UPDATE "persistence_items" AS item
            SET "state_modules" = CASE WHEN item.ctid = batch.place THEN batch.list ELSE items_migrate_list(item."state_modules") END
            FROM batch
            WHERE item."handle" = batch.key
                AND item."handle" BETWEEN head.key AND tail.key
                AND batch.list IS NOT NULL
                AND (item.ctid = batch.place OR items_migrated(item."state_modules") IS NOT NULL);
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

        SELECT item."handle" AS key INTO head FROM "persistence_items" AS item
        WHERE item."handle" > tail.key ORDER BY 1 LIMIT 1;
    END LOOP;
    RAISE NOTICE 'items_migrate: done, % read, % rewritten; items_stuck lists what SQL cannot migrate', total_read, total_changed;
END
$$;


--
-- Name: items_migrate_entry(jsonb, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_migrate_entry(entry jsonb, module text) RETURNS jsonb
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
DECLARE
    data jsonb := entry -> items_entry_key(entry, 'Data');
    newest integer := items_version(module);
    version_key text := 'schemaVersion';
    version numeric;
BEGIN
    IF jsonb_typeof(data) IS DISTINCT FROM 'object' OR items_entry_key(entry, 'StructName') IS NULL THEN
        RETURN to_jsonb(text 'expected one "StructName", and one "Data" that is an object');
    END IF;

    IF data - items_usual_keys(module) <> '{}' THEN
        version_key := items_key_in_any_case(data, version_key);
    END IF;
    version := items_integer(coalesce(data -> version_key, '1'), 1, 4294967295);
    IF version_key IS NULL OR version IS NULL THEN
        RETURN to_jsonb(text 'schemaVersion: expected one version, an integer from 1');
    ELSIF version = newest THEN
        RETURN NULL;
    ELSIF version > newest THEN
        RETURN to_jsonb(format('version %s is newer than this SQL, which knows %s', version, newest));
    ELSIF version_key <> 'schemaVersion' THEN
        data := data - version_key;
    END IF;

    IF module = 'relicstate' THEN
        RETURN "items_steps_relic_state"(data, version::integer);
    END IF;
    RETURN NULL;
END
$$;


--
-- Name: items_migrate_list(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_migrate_list(list jsonb) RETURNS jsonb
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT coalesce(items_migrated(list), list)
$$;


--
-- Name: items_migrated(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_migrated(list jsonb) RETURNS jsonb
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
DECLARE
    migrated jsonb;
    entry jsonb;
    data jsonb;
    module text;
    seen text[];
BEGIN
    -- A long list is stored compressed. This unpacks it once, and not once for each entry.
    list := list #> '{}';
    IF jsonb_typeof(list) IS DISTINCT FROM 'array' OR items_is_too_deep(list) THEN
        RETURN NULL;
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        entry := list -> i;
        module := items_fold(items_entry_name(entry));
        -- The game reads only the first entry of a name, and carries the others as they are.
        CONTINUE WHEN coalesce(items_version(module), 1) = 1 OR module = ANY (seen);
        seen := array_append(seen, module);
        data := items_migrate_entry(entry, module);
        IF jsonb_typeof(data) = 'object' THEN
            migrated := jsonb_set(coalesce(migrated, list), ARRAY[i::text, items_entry_key(entry, 'Data')], data);
        END IF;
    END LOOP;
    RETURN migrated;
END
$$;


--
-- Name: items_obstacles(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_obstacles(list jsonb) RETURNS TABLE(entry integer, name text, reason text)
    LANGUAGE plpgsql STABLE ROWS 1 PARALLEL SAFE
    AS $$
DECLARE
    module text;
    seen text[];
BEGIN
    list := items_migrate_list(list) #> '{}';
    IF list IS NULL OR jsonb_typeof(list) = 'null' THEN
        RETURN;
    ELSIF jsonb_typeof(list) <> 'array' OR items_is_too_deep(list) THEN
        reason := 'expected a list, with at most 100 levels of nesting';
        RETURN NEXT;
        RETURN;
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        entry := i;
        name := items_entry_name(list -> i);
        module := items_fold(name);
        reason := CASE
            WHEN name IS NULL THEN 'expected an object with a "StructName"'
            WHEN items_version(module) IS NULL THEN NULL
            WHEN module = ANY (seen) THEN 'an earlier entry has this name'
            ELSE items_text(items_migrate_entry(list -> i, module))
        END;
        seen := array_append(seen, module);
        IF reason IS NOT NULL THEN
            RETURN NEXT;
        END IF;
    END LOOP;
END
$$;


--
-- Name: items_only(jsonb, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_only(value jsonb, kind text) RETURNS jsonb
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
BEGIN
    RETURN CASE WHEN jsonb_typeof(value) = kind THEN value END;
END
$$;


--
-- Name: items_real(jsonb, real, real); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_real(value jsonb, low real, high real) RETURNS real
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
DECLARE
    number numeric := items_only(value, 'number')::numeric;
    rounded real := CASE WHEN abs(number) < 7.0065e-46 THEN 0 WHEN abs(number) < 3.40282356e38 THEN number::real END;
BEGIN
    RETURN CASE WHEN rounded BETWEEN low AND high THEN rounded END;
END
$$;


--
-- Name: items_spells(text, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_spells(word text, name text) RETURNS boolean
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
BEGIN
    RETURN CASE
        WHEN word IS NULL THEN false
        WHEN items_fold(word) = items_fold(name) THEN true
        WHEN items_fold(substr(word, strpos(word, '::') + 2)) <> items_fold(name) THEN false
        WHEN word COLLATE "C" ~ '^[A-Za-z0-9_]+::' THEN true
        WHEN word COLLATE "C" ~ '^([A-Za-z0-9_]|[^[:ascii:]])+::' THEN NULL
        ELSE false
    END;
END
$$;


--
-- Name: items_steps_relic_state(jsonb, integer); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_steps_relic_state(data jsonb, version integer) RETURNS jsonb
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
DECLARE
    elements1 jsonb[];
    is_old boolean;
    key1 text;
    key2 text;
    key3 text;
    moved jsonb;
    value1 jsonb;
    value2 jsonb;
BEGIN
    IF version = 1 THEN
        -- rename("desire", "deeds")
        moved := NULL;
        key1 := items_data_key(data, 'desire', ARRAY['debugNote', 'deeds', 'desire', 'echoMods', 'schemaVersion', 'state']);
        IF key1 IS NULL THEN
            RETURN to_jsonb(text 'desire: expected one clear spelling, on the way to version 2');
        END IF;
        moved := data -> key1;
        data := data - key1;
        IF moved IS NOT NULL THEN
            key1 := items_data_key(data, 'deeds', ARRAY['debugNote', 'deeds', 'desire', 'echoMods', 'schemaVersion', 'state']);
            IF key1 IS NULL THEN
                RETURN to_jsonb(text 'deeds: expected one clear spelling, on the way to version 2');
            END IF;
            IF data ? key1 THEN
                RETURN to_jsonb(text 'deeds: expected no such key yet, on the way to version 2');
            END IF;
            data := jsonb_set(data, ARRAY[key1], moved);
        END IF;

        -- add("echoMods[].bIsActive", true)
        key1 := items_data_key(data, 'echoMods', ARRAY['debugNote', 'deeds', 'desire', 'echoMods', 'schemaVersion', 'state']);
        IF key1 IS NULL THEN
            RETURN to_jsonb(text 'echoMods: expected one clear spelling, on the way to version 2');
        END IF;
        value1 := data -> key1;
        IF jsonb_typeof(value1) = 'array' THEN
            elements1 := '{}';
            FOR i1 IN 0 .. jsonb_array_length(value1) - 1 LOOP
                value2 := value1 -> i1;
                IF jsonb_typeof(value2) = 'object' THEN
                    key3 := items_key(value2, 'bIsActive', ARRAY['bIsActive', 'rolledModifier']);
                    IF key3 IS NULL THEN
                        RETURN to_jsonb(text 'echoMods[].bIsActive: expected one clear spelling, on the way to version 2');
                    END IF;
                    IF NOT value2 ? key3 THEN
                        value2 := jsonb_set(value2, ARRAY[key3], 'true');
                    END IF;
                ELSIF value2 <> 'null' THEN
                    RETURN to_jsonb(text 'echoMods[]: expected an object, on the way to version 2');
                END IF;
                elements1 := array_append(elements1, value2);
            END LOOP;
            value1 := to_jsonb(elements1);
            data := jsonb_set(data, ARRAY[key1], value1);
        ELSIF value1 <> 'null' THEN
            RETURN to_jsonb(text 'echoMods: expected a list, on the way to version 2');
        END IF;

        -- replace("state", "Dormant", "Sealed")
        key1 := items_data_key(data, 'state', ARRAY['debugNote', 'deeds', 'desire', 'echoMods', 'schemaVersion', 'state']);
        IF key1 IS NULL THEN
            RETURN to_jsonb(text 'state: expected one clear spelling, on the way to version 2');
        END IF;
        value1 := data -> key1;
        is_old := items_spells(items_text(value1), 'Dormant');
        IF is_old IS NULL THEN
            RETURN to_jsonb(text 'state: expected an enum''s name in ASCII, on the way to version 2');
        END IF;
        IF is_old THEN
            value1 := '"Sealed"';
            data := jsonb_set(data, ARRAY[key1], value1);
        END IF;

        -- remove("debugNote")
        key1 := items_data_key(data, 'debugNote', ARRAY['debugNote', 'deeds', 'desire', 'echoMods', 'schemaVersion', 'state']);
        IF key1 IS NULL THEN
            RETURN to_jsonb(text 'debugNote: expected one clear spelling, on the way to version 2');
        END IF;
        data := data - key1;

        version := 2;
    END IF;

    IF version = 2 THEN
        -- rename("deeds", "progress.value")
        moved := NULL;
        key1 := items_data_key(data, 'deeds', ARRAY['deeds', 'echoMods', 'progress', 'schemaVersion', 'state']);
        IF key1 IS NULL THEN
            RETURN to_jsonb(text 'deeds: expected one clear spelling, on the way to version 3');
        END IF;
        moved := data -> key1;
        data := data - key1;
        IF moved IS NOT NULL THEN
            key1 := items_data_key(data, 'progress', ARRAY['deeds', 'echoMods', 'progress', 'schemaVersion', 'state']);
            IF key1 IS NULL THEN
                RETURN to_jsonb(text 'progress: expected one clear spelling, on the way to version 3');
            END IF;
            value1 := coalesce(nullif(data -> key1, 'null'), '{}');
            IF jsonb_typeof(value1) <> 'object' THEN
                RETURN to_jsonb(text 'progress: expected an object, on the way to version 3');
            END IF;
            key2 := items_key(value1, 'value', ARRAY['target', 'value']);
            IF key2 IS NULL THEN
                RETURN to_jsonb(text 'progress.value: expected one clear spelling, on the way to version 3');
            END IF;
            IF value1 ? key2 THEN
                RETURN to_jsonb(text 'progress.value: expected no such key yet, on the way to version 3');
            END IF;
            value1 := jsonb_set(value1, ARRAY[key2], moved);
            data := jsonb_set(data, ARRAY[key1], value1);
        END IF;

        -- add("progress.target", 100)
        key1 := items_data_key(data, 'progress', ARRAY['deeds', 'echoMods', 'progress', 'schemaVersion', 'state']);
        IF key1 IS NULL THEN
            RETURN to_jsonb(text 'progress: expected one clear spelling, on the way to version 3');
        END IF;
        value1 := data -> key1;
        IF jsonb_typeof(value1) = 'object' THEN
            key2 := items_key(value1, 'target', ARRAY['target', 'value']);
            IF key2 IS NULL THEN
                RETURN to_jsonb(text 'progress.target: expected one clear spelling, on the way to version 3');
            END IF;
            IF NOT value1 ? key2 THEN
                value1 := jsonb_set(value1, ARRAY[key2], '100');
            END IF;
            data := jsonb_set(data, ARRAY[key1], value1);
        ELSIF value1 <> 'null' THEN
            RETURN to_jsonb(text 'progress: expected an object, on the way to version 3');
        END IF;

        version := 3;
    END IF;

    RETURN jsonb_set(data, '{schemaVersion}', version::text::jsonb);
END
$$;


--
-- Name: FUNCTION items_steps_relic_state(data jsonb, version integer); Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON FUNCTION public.items_steps_relic_state(data jsonb, version integer) IS 'Generated by `items gen sql`.';


--
-- Name: items_text(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_text(value jsonb) RETURNS text
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
BEGIN
    RETURN CASE WHEN jsonb_typeof(value) = 'string' THEN value #>> '{}' END;
END
$$;


--
-- Name: items_usual_keys(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_usual_keys(module text) RETURNS text[]
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT CASE
        WHEN module = 'corruptedstate' THEN ARRAY['bCorrupted', 'corruptedMod', 'corruptionType', 'schemaVersion']
        WHEN module = 'fracturedstate' THEN ARRAY['fracturedMod', 'schemaVersion']
        WHEN module = 'relicstate' THEN ARRAY['debugNote', 'deeds', 'desire', 'echoMods', 'progress', 'schemaVersion', 'state']
        WHEN module = 'remnantitemstate' THEN ARRAY['activeDesire', 'echoMods', 'era', 'poolRef', 'schemaVersion', 'state']
        WHEN module = 'veiledstate' THEN ARRAY['bUnveiled', 'schemaVersion', 'veiledMods']
        WHEN module IS NOT NULL THEN ARRAY['schemaVersion']
    END
$$;


--
-- Name: items_variant(jsonb, text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_variant(value jsonb, names text[]) RETURNS text
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
DECLARE
    word text := items_text(value);
BEGIN
    IF word = ANY (names) THEN
        RETURN word;
    END IF;
    RETURN (
        SELECT name FROM unnest(names) AS name WHERE items_spells(word, name)
        ORDER BY length(name) DESC LIMIT 1
    );
END
$$;


--
-- Name: items_version(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_version(module text) RETURNS integer
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT (jsonb
        '{'
        '  "corruptedstate": 1,'
        '  "fracturedstate": 1,'
        '  "relicstate": 3,'
        '  "remnantitemstate": 1,'
        '  "veiledstate": 1'
        '}' ->> module)::integer
$$;


--
-- Name: persistence_write(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_write(changes jsonb) RETURNS void
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    AS $$
DECLARE
    owners bigint[] := '{}';
    saved record;
    item bigint;
    owner bigint;
BEGIN
    FOR saved IN
        SELECT * FROM jsonb_to_recordset(changes -> 'characters') AS given (
            character_id bigint, revision bigint, ticket bigint, format integer,
            last_handle bigint, rolls numeric, cooldowns jsonb)
    LOOP
        IF saved.revision = 0 THEN
            INSERT INTO persistence_characters
                (character_id, revision, ticket, format, last_handle, rolls, cooldowns)
            VALUES (saved.character_id, 1, saved.ticket, saved.format, saved.last_handle, saved.rolls, saved.cooldowns)
            ON CONFLICT DO NOTHING;
        ELSE
            UPDATE persistence_characters
            SET revision = revision + 1, ticket = saved.ticket, format = saved.format,
                last_handle = saved.last_handle, rolls = saved.rolls, cooldowns = saved.cooldowns
            WHERE character_id = saved.character_id AND revision = saved.revision;
        END IF;
        IF NOT FOUND THEN
            RAISE 'stale revision' USING ERRCODE = 'IT001', DETAIL = saved.character_id;
        END IF;
        owners := owners || saved.character_id;
    END LOOP;

    FOR saved IN
        SELECT * FROM jsonb_to_recordset(changes -> 'containers') AS given (
            id bigint, owner bigint, kind text, tag text, layout jsonb, rules jsonb)
    LOOP
        UPDATE persistence_containers
        SET character_id = saved.owner, kind = saved.kind, tag = saved.tag, layout = saved.layout, rules = saved.rules
        WHERE handle = saved.id AND character_id + 0 = ANY (owners);
        CONTINUE WHEN FOUND;

        INSERT INTO persistence_containers (handle, character_id, kind, tag, layout, rules)
        VALUES (saved.id, saved.owner, saved.kind, saved.tag, saved.layout, saved.rules)
        ON CONFLICT DO NOTHING;
        IF NOT FOUND THEN
            SELECT character_id INTO owner FROM persistence_containers WHERE handle = saved.id;
            RAISE 'owned elsewhere' USING ERRCODE = 'IT002', DETAIL = concat_ws(' ', saved.id, owner);
        END IF;
    END LOOP;

    BEGIN
        FOR saved IN
            SELECT * FROM jsonb_to_recordset(changes -> 'items') AS given (
                handle bigint, character_id bigint, definition text, count bigint, container bigint,
                slot jsonb, equipment_state text, numbers jsonb, tags jsonb, state_modules text)
        LOOP
            item := saved.handle;
            UPDATE persistence_items
            SET character_id = saved.character_id, definition = saved.definition, count = saved.count,
                container = saved.container, slot = saved.slot, equipment_state = saved.equipment_state,
                numbers = saved.numbers, tags = saved.tags, state_modules = saved.state_modules::jsonb
            WHERE handle = item AND character_id + 0 = ANY (owners);
            CONTINUE WHEN FOUND;

            INSERT INTO persistence_items
                (handle, character_id, definition, count, container, slot, equipment_state, numbers, tags, state_modules)
            VALUES (item, saved.character_id, saved.definition, saved.count, saved.container, saved.slot,
                saved.equipment_state, saved.numbers, saved.tags, saved.state_modules::jsonb)
            ON CONFLICT DO NOTHING;
            IF NOT FOUND THEN
                SELECT character_id INTO owner FROM persistence_items WHERE handle = item;
                RAISE 'owned elsewhere' USING ERRCODE = 'IT002', DETAIL = concat_ws(' ', item, owner);
            END IF;
        END LOOP;
    EXCEPTION WHEN data_exception OR check_violation OR program_limit_exceeded THEN
        RAISE USING MESSAGE = SQLERRM, ERRCODE = 'IT003', DETAIL = item;
    END;

    -- Modules that the game has not touched stay as they are, since a backfill may have.
    UPDATE persistence_items AS stored
    SET character_id = given.character_id, definition = given.definition, count = given.count,
        container = given.container, slot = given.slot, equipment_state = given.equipment_state,
        numbers = given.numbers, tags = given.tags
    FROM jsonb_to_recordset(changes -> 'items_with_same_modules') AS given (
        handle bigint, character_id bigint, definition text, count bigint, container bigint,
        slot jsonb, equipment_state text, numbers jsonb, tags jsonb)
    WHERE stored.handle = given.handle AND stored.character_id + 0 = ANY (owners);

    FOR item IN SELECT jsonb_array_elements_text(changes -> 'removed_items') LOOP
        DELETE FROM persistence_items WHERE handle = item AND character_id + 0 = ANY (owners);
    END LOOP;
    FOR item IN SELECT jsonb_array_elements_text(changes -> 'removed_containers') LOOP
        DELETE FROM persistence_containers WHERE handle = item AND character_id + 0 = ANY (owners);
    END LOOP;
END
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: persistence_items; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_items (
    handle bigint NOT NULL,
    character_id bigint NOT NULL,
    definition text NOT NULL,
    count bigint NOT NULL,
    container bigint NOT NULL,
    slot jsonb NOT NULL,
    equipment_state text,
    numbers jsonb DEFAULT '{}'::jsonb NOT NULL,
    tags jsonb DEFAULT '[]'::jsonb NOT NULL,
    state_modules jsonb DEFAULT '[]'::jsonb NOT NULL,
    CONSTRAINT persistence_items_count_check CHECK (((count >= 1) AND (count <= '4294967295'::bigint))),
    CONSTRAINT state_modules_fits_16_mib CHECK ((octet_length((state_modules)::text) <= 16777216)),
    CONSTRAINT state_modules_is_a_list CHECK ((jsonb_typeof(state_modules) = 'array'::text))
);


--
-- Name: items_corrupted_state; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.items_corrupted_state AS
 SELECT item.handle,
    (public.items_only(public.items_member(entry.data, 'bCorrupted'::text), 'boolean'::text))::boolean AS b_corrupted,
    public.items_text(public.items_member(public.items_member(entry.data, 'corruptionType'::text), 'tagName'::text)) AS corruption_type,
    public.items_text(public.items_member(public.items_member(entry.data, 'corruptedMod'::text), 'modifierId'::text, '""'::jsonb)) AS corrupted_mod_modifier_id,
    (public.items_integer(public.items_member(public.items_member(entry.data, 'corruptedMod'::text), 'tier'::text, '0'::jsonb), (0)::numeric, (10)::numeric))::integer AS corrupted_mod_tier,
    public.items_real(public.items_member(public.items_member(entry.data, 'corruptedMod'::text), 'value'::text, '0.0'::jsonb), '-3.4028235e+38'::real, '3.4028235e+38'::real) AS corrupted_mod_value
   FROM public.persistence_items item,
    LATERAL public.items_current_data(item.state_modules, 'corruptedstate'::text) entry(data)
  WHERE (entry.data IS NOT NULL);


--
-- Name: VIEW items_corrupted_state; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.items_corrupted_state IS 'What a corrupting craft did to an item. Generated by `items gen sql`.';


--
-- Name: COLUMN items_corrupted_state.b_corrupted; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_corrupted_state.b_corrupted IS 'Whether the corruption took hold.';


--
-- Name: COLUMN items_corrupted_state.corruption_type; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_corrupted_state.corruption_type IS 'The kind of corruption.';


--
-- Name: COLUMN items_corrupted_state.corrupted_mod_modifier_id; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_corrupted_state.corrupted_mod_modifier_id IS 'Which modifier it is.';


--
-- Name: COLUMN items_corrupted_state.corrupted_mod_tier; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_corrupted_state.corrupted_mod_tier IS 'How good a roll it could have.';


--
-- Name: COLUMN items_corrupted_state.corrupted_mod_value; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_corrupted_state.corrupted_mod_value IS 'What was rolled.';


--
-- Name: items_fractured_state; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.items_fractured_state AS
 SELECT item.handle,
    public.items_text(public.items_member(public.items_member(entry.data, 'fracturedMod'::text), 'modifierId'::text, '""'::jsonb)) AS fractured_mod_modifier_id,
    (public.items_integer(public.items_member(public.items_member(entry.data, 'fracturedMod'::text), 'tier'::text, '0'::jsonb), (0)::numeric, (10)::numeric))::integer AS fractured_mod_tier,
    public.items_real(public.items_member(public.items_member(entry.data, 'fracturedMod'::text), 'value'::text, '0.0'::jsonb), '-3.4028235e+38'::real, '3.4028235e+38'::real) AS fractured_mod_value
   FROM public.persistence_items item,
    LATERAL public.items_current_data(item.state_modules, 'fracturedstate'::text) entry(data)
  WHERE (entry.data IS NOT NULL);


--
-- Name: VIEW items_fractured_state; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.items_fractured_state IS 'A modifier that no craft can change any more. Generated by `items gen sql`.';


--
-- Name: COLUMN items_fractured_state.fractured_mod_modifier_id; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_fractured_state.fractured_mod_modifier_id IS 'Which modifier it is.';


--
-- Name: COLUMN items_fractured_state.fractured_mod_tier; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_fractured_state.fractured_mod_tier IS 'How good a roll it could have.';


--
-- Name: COLUMN items_fractured_state.fractured_mod_value; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_fractured_state.fractured_mod_value IS 'What was rolled.';


--
-- Name: items_relic_state; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.items_relic_state AS
 SELECT item.handle,
    public.items_variant(public.items_member(entry.data, 'state'::text), ARRAY['Sealed'::text, 'Awakened'::text]) AS state,
    (public.items_integer(public.items_member(public.items_member(entry.data, 'progress'::text), 'value'::text), (0)::numeric, ('4294967295'::bigint)::numeric))::bigint AS progress_value,
    (public.items_integer(public.items_member(public.items_member(entry.data, 'progress'::text), 'target'::text), (0)::numeric, ('4294967295'::bigint)::numeric))::bigint AS progress_target,
    public.items_only(public.items_member(entry.data, 'echoMods'::text), 'array'::text) AS echo_mods
   FROM public.persistence_items item,
    LATERAL public.items_current_data(item.state_modules, 'relicstate'::text) entry(data)
  WHERE (entry.data IS NOT NULL);


--
-- Name: VIEW items_relic_state; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.items_relic_state IS 'A keepsake that grows stronger as it is used. Generated by `items gen sql`.';


--
-- Name: COLUMN items_relic_state.state; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_relic_state.state IS 'Whether it answers its bearer.';


--
-- Name: COLUMN items_relic_state.progress_value; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_relic_state.progress_value IS 'How far it is.';


--
-- Name: COLUMN items_relic_state.progress_target; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_relic_state.progress_target IS 'How far it has to go.';


--
-- Name: COLUMN items_relic_state.echo_mods; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_relic_state.echo_mods IS 'The modifiers that it has gained.';


--
-- Name: items_remaining; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.items_remaining AS
 SELECT item.handle
   FROM public.persistence_items item
  WHERE (public.items_migrated(item.state_modules) IS NOT NULL);


--
-- Name: VIEW items_remaining; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.items_remaining IS 'The rows that items_migrate() would rewrite. Generated by `items gen sql`.';


--
-- Name: items_remnant_item_state; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.items_remnant_item_state AS
 SELECT item.handle,
    public.items_variant(public.items_member(entry.data, 'state'::text), ARRAY['Sealed'::text, 'Awakened'::text]) AS state,
    public.items_only(public.items_member(entry.data, 'echoMods'::text), 'array'::text) AS echo_mods,
    public.items_text(public.items_member(public.items_member(public.items_member(entry.data, 'activeDesire'::text), 'taskTag'::text), 'tagName'::text)) AS active_desire_task_tag,
    (public.items_integer(public.items_member(public.items_member(entry.data, 'activeDesire'::text), 'progress'::text), (0)::numeric, (2147483647)::numeric))::integer AS active_desire_progress,
    (public.items_integer(public.items_member(public.items_member(entry.data, 'activeDesire'::text), 'target'::text), (0)::numeric, (2147483647)::numeric))::integer AS active_desire_target,
    public.items_text(public.items_member(public.items_member(entry.data, 'era'::text), 'tagName'::text)) AS era,
    public.items_text(public.items_member(entry.data, 'poolRef'::text)) AS pool_ref
   FROM public.persistence_items item,
    LATERAL public.items_current_data(item.state_modules, 'remnantitemstate'::text) entry(data)
  WHERE (entry.data IS NOT NULL);


--
-- Name: VIEW items_remnant_item_state; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.items_remnant_item_state IS 'How far a Remnant has come. Generated by `items gen sql`.';


--
-- Name: COLUMN items_remnant_item_state.state; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_remnant_item_state.state IS 'Whether it has awakened.';


--
-- Name: COLUMN items_remnant_item_state.echo_mods; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_remnant_item_state.echo_mods IS 'The modifiers that it gains on awakening.';


--
-- Name: COLUMN items_remnant_item_state.active_desire_task_tag; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_remnant_item_state.active_desire_task_tag IS 'The deeds that count.';


--
-- Name: COLUMN items_remnant_item_state.active_desire_progress; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_remnant_item_state.active_desire_progress IS 'How many are done.';


--
-- Name: COLUMN items_remnant_item_state.active_desire_target; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_remnant_item_state.active_desire_target IS 'How many it takes.';


--
-- Name: COLUMN items_remnant_item_state.era; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_remnant_item_state.era IS 'The age that it comes from.';


--
-- Name: COLUMN items_remnant_item_state.pool_ref; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_remnant_item_state.pool_ref IS 'The pool that its echo mods were drawn from.';


--
-- Name: items_stuck; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.items_stuck AS
 SELECT item.handle,
    obstacle.entry,
    obstacle.module,
    obstacle.reason
   FROM public.persistence_items item,
    LATERAL public.items_obstacles(item.state_modules) obstacle(entry, module, reason);


--
-- Name: VIEW items_stuck; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.items_stuck IS 'The entries that SQL cannot make current, and why. Generated by `items gen sql`.';


--
-- Name: items_veiled_state; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.items_veiled_state AS
 SELECT item.handle,
    public.items_only(public.items_member(entry.data, 'veiledMods'::text), 'array'::text) AS veiled_mods,
    (public.items_only(public.items_member(entry.data, 'bUnveiled'::text), 'boolean'::text))::boolean AS b_unveiled
   FROM public.persistence_items item,
    LATERAL public.items_current_data(item.state_modules, 'veiledstate'::text) entry(data)
  WHERE (entry.data IS NOT NULL);


--
-- Name: VIEW items_veiled_state; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.items_veiled_state IS 'Modifiers that the player has yet to choose from. Generated by `items gen sql`.';


--
-- Name: COLUMN items_veiled_state.veiled_mods; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_veiled_state.veiled_mods IS 'The choices.';


--
-- Name: COLUMN items_veiled_state.b_unveiled; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON COLUMN public.items_veiled_state.b_unveiled IS 'Whether the player has seen them.';


--
-- Name: persistence_backfills; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_backfills (
    name text NOT NULL,
    last_handle bigint NOT NULL
);


--
-- Name: persistence_characters; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_characters (
    character_id bigint NOT NULL,
    revision bigint NOT NULL,
    ticket bigint NOT NULL,
    format integer NOT NULL,
    last_handle bigint,
    rolls numeric(20,0) NOT NULL,
    cooldowns jsonb NOT NULL,
    CONSTRAINT persistence_characters_revision_check CHECK ((revision > 0))
);


--
-- Name: persistence_containers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_containers (
    handle bigint NOT NULL,
    character_id bigint NOT NULL,
    kind text NOT NULL,
    tag text,
    layout jsonb NOT NULL,
    rules jsonb NOT NULL
);


--
-- Name: persistence_handles; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_handles (
    is_the_row boolean DEFAULT true NOT NULL,
    next_handle bigint NOT NULL,
    CONSTRAINT persistence_handles_is_the_row_check CHECK (is_the_row),
    CONSTRAINT persistence_handles_next_handle_check CHECK (((next_handle >= '1000000000000'::bigint) AND (next_handle <= '1000000000000000000'::bigint)))
);


--
-- Name: persistence_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_migrations (
    version integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: persistence_trades; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_trades (
    first_character_id bigint NOT NULL,
    second_character_id bigint NOT NULL,
    ticket bigint NOT NULL,
    traded_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Data for Name: persistence_backfills; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_backfills VALUES ('unfinished', 1000000000009);


--
-- Data for Name: persistence_characters; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_characters VALUES (1, 2, 13796328322066522, 1, 1000000001000, 1, '[{"owner": "1", "definition": "potion", "microsecondsLeft": 1500000}]');
INSERT INTO public.persistence_characters VALUES (2, 2, -2876032658038645199, 1, 1000000001000, 1, '[]');


--
-- Data for Name: persistence_containers; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_containers VALUES (1000000000000, 1, 'Plain', 'Backpack', '{"Grid": {"width": 6, "height": 5}}', '{"deny": ["Cursed"], "allow": [], "custom": [], "maxCount": 500, "maxWeight": 90}');
INSERT INTO public.persistence_containers VALUES (1000000000001, 1, 'Plain', NULL, '{"Slots": ["Slot.MainHand", "Slot.OffHand"]}', '{"deny": [], "allow": [], "custom": [], "maxCount": null, "maxWeight": null}');
INSERT INTO public.persistence_containers VALUES (1000000000002, 1, 'Plain', NULL, '{"Custom": "Layout.Pouches"}', '{"deny": [], "allow": [], "custom": ["Rule.Anything"], "maxCount": null, "maxWeight": null}');
INSERT INTO public.persistence_containers VALUES (1000000000028, 1, 'Recovery', NULL, '{"List": {"slots": null}}', '{"deny": [], "allow": [], "custom": [], "maxCount": null, "maxWeight": null}');
INSERT INTO public.persistence_containers VALUES (1000000000003, 2, 'Plain', NULL, '{"List": {"slots": 3}}', '{"deny": [], "allow": ["Ammo"], "custom": [], "maxCount": null, "maxWeight": null}');
INSERT INTO public.persistence_containers VALUES (1000000000004, 2, 'Plain', 'Stash', '{"List": {"slots": null}}', '{"deny": [], "allow": [], "custom": [], "maxCount": null, "maxWeight": null}');
INSERT INTO public.persistence_containers VALUES (1000000000005, 2, 'Plain', NULL, '{"Slots": ["Slot.MainHand", "Slot.OffHand"]}', '{"deny": [], "allow": [], "custom": [], "maxCount": null, "maxWeight": null}');


--
-- Data for Name: persistence_handles; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_handles VALUES (true, 1000000005096);


--
-- Data for Name: persistence_items; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_items VALUES (1000000000008, 1, 'sword', 1, 1000000000001, '{"Named": "Slot.MainHand"}', 'Holstered', '{"Speed": 1.5, "Damage": 943.0, "Item.Durability": 7.5}', '["Stolen"]', '[{"Data": {"era": {"tagName": "Era.Debug"}, "state": "Awakened", "poolRef": "/Game/DataAssets/Items/Modifiers/RemnantItems.RemnantItems", "echoMods": [{"bIsActive": true, "bIsRevealed": true, "rolledModifier": {"tier": 2, "value": 12.5, "modifierId": "Fire"}}], "activeDesire": {"target": 15, "taskTag": {"tagName": "Desire.Kill.Any"}, "progress": 15}, "schemaVersion": 1}, "StructName": "RemnantItemState"}]');
INSERT INTO public.persistence_items VALUES (1000000000009, 1, 'shield', 1, 1000000000001, '{"Named": "Slot.OffHand"}', 'Worn', '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000010, 1, 'hook', 1, 1000000000000, '{"Cell": {"x": 0, "y": 0, "rotation": "Quarter"}}', NULL, '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000011, 1, 'crate', 1, 1000000000000, '{"Cell": {"x": 3, "y": 0, "rotation": "None"}}', NULL, '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000012, 1, 'bag', 1, 1000000000011, '{"Cell": {"x": 0, "y": 0, "rotation": "None"}}', NULL, '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000013, 1, 'quiver', 1, 1000000000012, '{"Index": 0}', NULL, '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000014, 1, 'arrow', 20, 1000000000013, '{"Index": 0}', NULL, '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000015, 1, 'charm', 1, 1000000000000, '{"Cell": {"x": 4, "y": 0, "rotation": "None"}}', NULL, '{"Item.Durability": 0.0}', '[]', '[{"Data": {"big": 12345678901234567890123, "schemaVersion": 3}, "StructName": "FromNextPatch"}, {"Data": {"state": "Sealed", "echoMods": [], "progress": {"value": 7, "target": 100}, "addedLater": true, "schemaVersion": 3}, "StructName": "RelicState"}, {"Data": {"schemaVersion": 9}, "StructName": "VeiledState"}]');
INSERT INTO public.persistence_items VALUES (1000000000017, 1, 'retired', 3, 1000000000028, '{"Index": 0}', NULL, '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000018, 1, 'potion', 3, 1000000000002, '{"Index": 0}', NULL, '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000019, 1, 'wand', 1, 1000000000002, '{"Index": 1}', NULL, '{"Item.Charges": 1.0}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000020, 2, 'arrow', 64, 1000000000003, '{"Index": 0}', NULL, '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000021, 2, 'arrow', 36, 1000000000003, '{"Index": 1}', NULL, '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000022, 2, 'dust', 4294967295, 1000000000004, '{"Index": 0}', NULL, '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000023, 2, 'greatsword', 1, 1000000000005, '{"Named": "Slot.MainHand"}', 'Worn', '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000016, 2, 'pet', 1, 1000000000004, '{"Index": 1}', NULL, '{}', '[]', '[]');


--
-- Data for Name: persistence_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_migrations VALUES (1, '2026-12-26 11:23:55.588136+00');
INSERT INTO public.persistence_migrations VALUES (2, '2026-12-26 11:23:55.588136+00');


--
-- Data for Name: persistence_trades; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_trades VALUES (1, 2, -7616828502869462302, '2026-12-26 11:23:55.720907+00');


--
-- Name: persistence_backfills persistence_backfills_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_backfills
    ADD CONSTRAINT persistence_backfills_pkey PRIMARY KEY (name);


--
-- Name: persistence_characters persistence_characters_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_characters
    ADD CONSTRAINT persistence_characters_pkey PRIMARY KEY (character_id);


--
-- Name: persistence_containers persistence_containers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_containers
    ADD CONSTRAINT persistence_containers_pkey PRIMARY KEY (handle);


--
-- Name: persistence_handles persistence_handles_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_handles
    ADD CONSTRAINT persistence_handles_pkey PRIMARY KEY (is_the_row);


--
-- Name: persistence_items persistence_items_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_items
    ADD CONSTRAINT persistence_items_pkey PRIMARY KEY (handle);


--
-- Name: persistence_migrations persistence_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_migrations
    ADD CONSTRAINT persistence_migrations_pkey PRIMARY KEY (version);


--
-- Name: persistence_trades persistence_trades_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_trades
    ADD CONSTRAINT persistence_trades_pkey PRIMARY KEY (first_character_id, second_character_id, ticket);


--
-- Name: persistence_containers_character_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX persistence_containers_character_id_idx ON public.persistence_containers USING btree (character_id);


--
-- Name: persistence_items_character_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX persistence_items_character_id_idx ON public.persistence_items USING btree (character_id);


--
-- Name: persistence_items_state_modules_gin; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX persistence_items_state_modules_gin ON public.persistence_items USING gin (state_modules jsonb_path_ops);


--
-- Name: persistence_containers persistence_containers_character_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_containers
    ADD CONSTRAINT persistence_containers_character_id_fkey FOREIGN KEY (character_id) REFERENCES public.persistence_characters(character_id) ON DELETE CASCADE;


--
-- Name: persistence_items persistence_items_character_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_items
    ADD CONSTRAINT persistence_items_character_id_fkey FOREIGN KEY (character_id) REFERENCES public.persistence_characters(character_id) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--

\unrestrict 8xZwLFFuARJF3If9yOk1sbuvSm0YzbPDwdU4pnNzZC0cawmomZCtheVdSoyLVJZ

