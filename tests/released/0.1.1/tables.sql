--
-- PostgreSQL database dump
--

\restrict OxdrXGpxhYX9uvPYDxkcLOmTmysArxxovWX1GOhw2AroMgzIOmkXD56aegbQVma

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
-- Name: items_broken_rules(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_broken_rules(list jsonb) RETURNS SETOF text
    LANGUAGE plpgsql STABLE ROWS 1 PARALLEL SAFE
    AS $_$
DECLARE
    modules jsonb[] := '{}';
BEGIN
    list := coalesce(nullif(list #> '{}', 'null'), '[]');
    IF jsonb_typeof(list) <> 'array' OR public.items_is_too_deep(list) THEN
        RETURN;
    END IF;
    modules[0] := public.items_rule_module(list, 'remnantitemstate', '{}',
        E'{"root":{"kind":"named","name":"RemnantItemState"},"types":{"Desire":{"kind":"struct","fields":[{"key":"taskTag","shape":{"kind":"named","name":"item.GameplayTag"}},{"key":"progress","shape":{"kind":"integer","min":0,"max":2147483647}},{"key":"target","shape":{"kind":"integer","min":0,"max":2147483647}}]},"EchoMod":{"kind":"struct","fields":[{"key":"rolledModifier","shape":{"kind":"named","name":"RolledModifier"}},{"key":"bIsRevealed","shape":{"kind":"boolean"}},{"key":"bIsActive","shape":{"kind":"boolean"}}]},"RemnantItemState":{"kind":"struct","fields":[{"key":"state","shape":{"kind":"named","name":"RemnantState"}},{"key":"echoMods","shape":{"kind":"list","of":{"kind":"named","name":"EchoMod"}}},{"key":"activeDesire","shape":{"kind":"named","name":"Desire"}},{"key":"era","shape":{"kind":"named","name":"item.GameplayTag"}},{"key":"poolRef","shape":{"kind":"string","pattern":"^[^\\\\x00]+$","rewrites":[],"native":"String"}}]},"RemnantState":{"kind":"enum","names":["Sealed","Awakened"],"data":{},"numbers":{}},"RolledModifier":{"kind":"struct","fields":[{"key":"modifierId","shape":{"kind":"string"},"default":""},{"key":"tier","shape":{"kind":"integer","min":0,"max":10},"default":0},{"key":"value","shape":{"kind":"single","min":-3.4028235e38,"max":3.4028235e38},"default":0.0}]},"item.GameplayTag":{"kind":"struct","fields":[{"key":"tagName","shape":{"kind":"string","pattern":"^[^\\\\x00-\\\\x20.,\\"'']+(\\\\.[^\\\\x00-\\\\x20.,\\"'']+)\x2A$","rewrites":[["^\\\\([Tt][Aa][Gg][Nn][Aa][Mm][Ee]=\\"([^\\"]+)\\"\\\\)$","\\\\1"],["^\\\\(([Tt][Aa][Gg][Nn][Aa][Mm][Ee]=\\"\\")?\\\\)$","None"]],"native":"Tag"}}]}}}'
    );

    -- self.state != 'Awakened' || self.activeDesire.progress == self.activeDesire.target
    IF public.items_rule_is_broken('{"name":"earned-awakening","message":"An awakened Remnant''s desire must be at its target.","isAboutChange":false,"needs":[0],"names":[0],"check":["Or",["Not",["Equal",["Member",["Module",0],["Constant","state"]],["Constant","Awakened"]]],["Equal",["Member",["Member",["Module",0],["Constant","activeDesire"]],["Constant","progress"]],["Member",["Member",["Module",0],["Constant","activeDesire"]],["Constant","target"]]]]}', modules) THEN
        RETURN NEXT 'earned-awakening';
    END IF;
END
$_$;


--
-- Name: items_convert(jsonb, text, numeric, numeric); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_convert(value jsonb, kind text, low numeric DEFAULT 0, high numeric DEFAULT 1) RETURNS jsonb
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $_$
DECLARE
    number numeric := CASE value WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE public.items_number(value) END;
BEGIN
    RETURN CASE
        WHEN kind = 'list' THEN CASE value WHEN 'null' THEN '[]' ELSE jsonb_build_array(value) END
        WHEN value = 'null' THEN value
        WHEN kind = 'element' THEN CASE
            WHEN jsonb_typeof(value) = 'array' AND value -> 1 IS NULL THEN coalesce(value -> 0, 'null')
        END
        WHEN kind = 'number' THEN CASE
            WHEN public.items_text(value) COLLATE "C" ~ '^-?(0|[1-9][0-9]*)([.][0-9]+)?$' AND length(value #>> '{}') <= 2002
                THEN to_jsonb((value #>> '{}')::numeric)
        END
        WHEN kind = 'string' AND jsonb_typeof(value) IN ('string', 'boolean') THEN to_jsonb(value #>> '{}')
        WHEN kind = 'string' THEN to_jsonb(number::text)
        WHEN kind = 'boolean' AND value IN ('"true"', '"false"') THEN to_jsonb(value = '"true"')
        WHEN number NOT BETWEEN low AND high OR number <> trunc(number) THEN NULL
        WHEN kind = 'boolean' THEN to_jsonb(number = 1)
        ELSE to_jsonb(number)
    END;
END
$_$;


--
-- Name: items_current_data(jsonb, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_current_data(list jsonb, module text) RETURNS jsonb
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
DECLARE
    entry jsonb;
    data jsonb;
    name text;
    is_held boolean := false;
BEGIN
    list := list #> '{}';
    IF jsonb_typeof(list) IS DISTINCT FROM 'array' OR public.items_is_too_deep(list) THEN
        RETURN NULL;
    ELSIF public.items_lineage(module) IS NOT NULL THEN
        module := public.items_lineage(module);
        list := coalesce(public.items_upgraded(list, '{}'), list);
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        entry := list -> i;
        name := public.items_fold(public.items_entry_name(entry));
        IF name IS DISTINCT FROM module THEN
            is_held := is_held OR public.items_lineage(name) = module;
            CONTINUE;
        END IF;
        data := public.items_migrate_entry(entry, module);
        IF jsonb_typeof(data) = 'array' THEN
            RETURN to_jsonb(text 'it cannot be split');
        ELSIF (data -> 'schemaVersion')::integer < public.items_version(module) THEN
            RETURN to_jsonb(text 'only the game can migrate it further');
        ELSIF pg_column_size(data) >= 512 AND public.items_excess(jsonb_set(list, ARRAY[i::text, public.items_entry_key(entry, 'Data')], data)) IS NOT NULL THEN
            RETURN to_jsonb(text 'once migrated, the list would be past a limit');
        END IF;
        RETURN coalesce(data, entry -> public.items_entry_key(entry, 'Data'));
    END LOOP;
    RETURN CASE WHEN is_held THEN to_jsonb(text 'it stays under an older name') END;
END
$$;


--
-- Name: items_data_at(jsonb, integer); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_data_at(entry jsonb, version integer) RETURNS jsonb
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT CASE
        WHEN public.items_entry_version(entry) IS DISTINCT FROM version THEN NULL
        WHEN entry #> '{Data,schemaVersion}' IS NOT NULL THEN (entry -> 'Data') - 'schemaVersion'
        ELSE public.items_member(entry, 'Data')
            - public.items_key_in_any_case(public.items_member(entry, 'Data'), 'schemaVersion')
    END
$$;


--
-- Name: items_date(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_date(value jsonb) RETURNS date
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $_$
BEGIN
    RETURN public.items_matching(value, '^(?!0000)([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)$')::date;
END
$_$;


--
-- Name: items_decimal(jsonb, numeric, numeric); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_decimal(value jsonb, low numeric, high numeric) RETURNS numeric
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
DECLARE
    number numeric := public.items_only(value, 'number')::numeric;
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
    number numeric := public.items_only(value, 'number')::numeric;
    rounded float8 := CASE WHEN abs(number) < 2.4704e-324 THEN 0 WHEN abs(number) < 1.7976931348623158e308 THEN number::float8 END;
BEGIN
    RETURN CASE WHEN rounded BETWEEN low AND high THEN rounded END;
END
$$;


--
-- Name: items_duration(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_duration(value jsonb) RETURNS interval
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $_$
DECLARE
    seconds numeric := (
        SELECT sum(
            (coalesce(nullif(ltrim(part[1], '0'), ''), '0') || '.' || left(coalesce(part[2], '0'), 9))::numeric
                * CASE part[3] WHEN 'W' THEN 604800 WHEN 'D' THEN 86400 WHEN 'H' THEN 3600 WHEN 'M' THEN 60 ELSE 1 END
        )
        FROM regexp_matches(
            public.items_matching(value, E'^(?!.\x2A([PT]$|[.,][0-9]\x2A[A-Z].))P((0+|0\x2A[1-9][0-9]{0,4})([.,]([0-9]{1,8}|[0-9]{9}0\x2A))?W|(0+Y)?(0+M)?((0+|0\x2A[1-9][0-9]{0,5})([.,]([0-9]{1,8}|[0-9]{9}0\x2A))?D)?(T((0+|0\x2A[1-9][0-9]{0,7})([.,]([0-9]{1,8}|[0-9]{9}0\x2A))?H)?((0+|0\x2A[1-9][0-9]{0,8})([.,]([0-9]{1,8}|[0-9]{9}0\x2A))?M)?((0+|0\x2A[1-9][0-9]{0,10})([.,]([0-9]{1,8}|[0-9]{9}0\x2A))?S)?)?)$'),
            '([0-9]+)(?:[.,]([0-9]+))?([A-Z])', 'g'
        ) AS part
    );
BEGIN
    RETURN make_interval(hours => div(seconds, 3600)::integer, secs => trunc(mod(seconds, 3600), 6));
END
$_$;


--
-- Name: items_entry_key(jsonb, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_entry_key(entry jsonb, key text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
    SELECT CASE
        WHEN entry - ARRAY['StructName', 'Data'] = '{}' THEN key
        ELSE public.items_key_in_any_case(entry, key)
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
        ELSE public.items_find_name(entry)
    END
$$;


--
-- Name: items_entry_version(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_entry_version(entry jsonb) RETURNS numeric
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT CASE jsonb_typeof(entry #> '{Data,schemaVersion}')
        WHEN 'number' THEN (entry #> '{Data,schemaVersion}')::numeric
        ELSE public.items_integer(
            public.items_member(public.items_member(entry, 'Data'), 'schemaVersion', '1'), 1, 4294967295
        )
    END
$$;


--
-- Name: items_excess(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_excess(list jsonb) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $_$
    SELECT CASE
        WHEN pg_column_size(list) < 768 THEN NULL
        WHEN list -> 1024 IS NOT NULL THEN 'once migrated, the list would have more than 1024 entries'
        WHEN jsonb_path_exists(list, 'strict $.**{100} ? (@.type() == "array" || @.type() == "object")')
            THEN 'once migrated, it would nest more than 100 levels deep'
        WHEN octet_length(list::text) > 16777216 THEN 'once migrated, the list would be larger than 16 MiB'
    END
$_$;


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
        SELECT public.items_text(value) FROM jsonb_each(entry)
        WHERE public.items_fold(key) = 'structname'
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
-- Name: items_instant(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_instant(value jsonb) RETURNS timestamp with time zone
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $_$
DECLARE
    word text := public.items_matching(to_jsonb(regexp_replace(
        public.items_text(value) COLLATE "C",
        '^([0-9]{4})[.]([0-9]{2})[.]([0-9]{2})-([0-9]{2})[.]([0-9]{2})[.]([0-9]{2})$',
        E'\\1-\\2-\\3T\\4:\\5:\\6Z'
    )), E'^(?!0000|0001-01-01.\x2A\\+(0|00:0?)?[1-9]|9999-12-31.\x2A(-(0|00:0?)?[1-9]|23:59:60))([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)[Tt ]([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)(\\.([0-9]{1,8}|[0-9]{9}0\x2A))?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$');
    zone text := CASE WHEN right(word, 1) IN ('Z', 'z') THEN '+00:00' ELSE right(word, 6) END;
BEGIN
    RETURN (left(word, 10)::date + make_interval(
        hours => substr(word, 12, 2)::integer - left(zone, 3)::integer,
        mins => substr(word, 15, 2)::integer - (left(zone, 1) || right(zone, 2))::integer,
        secs => substring(substr(word, 18, 9) FROM '^[0-9.]+')::float8
    )) AT TIME ZONE 'UTC';
END
$_$;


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
    ELSIF public.items_text(value) COLLATE "C" ~ '^(0|-?[1-9][0-9]{0,19})$' THEN
        number := (value #>> '{}')::numeric;
    END IF;
    RETURN CASE WHEN number BETWEEN low AND high AND number = trunc(number) THEN trunc(number) END;
END
$_$;


--
-- Name: items_is_part(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_is_part(value jsonb) RETURNS boolean
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT jsonb_typeof(value) = 'object' AND CASE
        WHEN strpos(public.items_fold(value::text), '"schemaversion"') = 0 THEN true
        WHEN jsonb_typeof(value) = 'object'
            THEN coalesce(NOT value ? public.items_key_in_any_case(value, 'schemaVersion'), false)
    END
$$;


--
-- Name: items_is_too_deep(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_is_too_deep(list jsonb) RETURNS boolean
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $_$
    SELECT pg_column_size(list) > 4096 AND jsonb_path_exists(list, 'strict $.**{101}')
$_$;


--
-- Name: items_is_within(jsonb, jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_is_within(entry jsonb, range jsonb) RETURNS boolean
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT range IS NOT NULL
        AND coalesce(public.items_entry_version(entry) BETWEEN (range -> 0)::numeric AND (range -> 1)::numeric, false)
$$;


--
-- Name: items_key(jsonb, text, text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_key(object jsonb, key text, usual text[]) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
    SELECT CASE WHEN object - usual = '{}' THEN key ELSE public.items_key_in_any_case(object, key) END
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
        WHERE public.items_fold(spelled)
            IN (public.items_fold(key), '(tagname="' || public.items_fold(key) || '")')
    );
END
$$;


--
-- Name: items_lineage(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_lineage(module text) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT jsonb
        '{}' ->> module
$$;


--
-- Name: items_matching(jsonb, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_matching(value jsonb, pattern text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
BEGIN
    RETURN CASE WHEN public.items_text(value) COLLATE "C" ~ pattern THEN value #>> '{}' END;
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
        key := public.items_key_in_any_case(object, key);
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
    progress pg_type := (SELECT type FROM pg_type AS type WHERE oid = pg_typeof(NULL::public.item_migration_progress));
    -- NULL if this role may not keep its place.
    functions text;
    resumed_at text;
    head record;
    tail record;
    changed bigint;
    total_read bigint := 0;
    total_changed bigint := 0;
BEGIN
    IF batch_size IS NULL OR batch_size < 1 THEN
        RAISE EXCEPTION 'batch_size must be at least 1';
    END IF;

    -- At a stricter level, each save that met a batch would make one of the two fail.
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;

    SELECT item."handle" AS key INTO head FROM public."persistence_items" AS item
    WHERE item."handle" IS NOT NULL ORDER BY 1 LIMIT 1;
    IF (
        SELECT bool_and(has_table_privilege(progress.typrelid, privilege))
        FROM unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS privilege
    ) THEN
        SELECT encode(sha256(convert_to('items_migrate' || string_agg(prosrc, '' ORDER BY prosrc COLLATE "C"), 'UTF8')), 'hex')
        INTO functions FROM pg_proc
        WHERE pronamespace = progress.typnamespace AND starts_with(proname, 'items_');
        SELECT run.last_key INTO resumed_at FROM public.item_migration_progress AS run
        WHERE run.role = current_user AND run.functions = functions;
    ELSE
        RAISE NOTICE 'items_migrate: this role may not write %, so a stopped run will start over', progress.typname;
    END IF;
    IF resumed_at IS NOT NULL THEN
        RAISE NOTICE 'items_migrate: going on after %', resumed_at;
        head.key := resumed_at;
        SELECT item."handle" AS key INTO head FROM public."persistence_items" AS item
        WHERE item."handle" > head.key ORDER BY 1 LIMIT 1;
    END IF;

    LOOP
        SELECT batch.key, count(*) OVER () AS size INTO tail
        FROM (
            SELECT item."handle" AS key FROM public."persistence_items" AS item
            WHERE item."handle" >= head.key ORDER BY 1 LIMIT batch_size
        ) AS batch
        ORDER BY 1 DESC LIMIT 1;
        IF NOT FOUND THEN
            -- Old entries may have been saved since an earlier run passed their rows. With no time
            -- limit to stop it, this run goes through the whole table once more.
            EXIT WHEN resumed_at IS NULL OR current_setting('statement_timeout') <> '0';
            resumed_at := NULL;
            total_read := 0;
            SELECT item."handle" AS key INTO head FROM public."persistence_items" AS item
            WHERE item."handle" IS NOT NULL ORDER BY 1 LIMIT 1;
            CONTINUE;
        END IF;

        BEGIN
            -- While a batch waits for one row it blocks saves to the others, and could deadlock
            -- with one. So it soon lets go of them all, and starts over.
            SET LOCAL lock_timeout = '100ms';
            WITH batch AS MATERIALIZED (
                SELECT item."handle" AS key, item.ctid AS place, public.items_migrated(item."state_modules") AS list
                FROM public."persistence_items" AS item
                WHERE item."handle" BETWEEN head.key AND tail.key
            )
            -- A row that was saved in the meantime has moved, and is migrated afresh from that save.
            UPDATE public."persistence_items" AS item
            SET "state_modules" = CASE WHEN item.ctid = batch.place THEN batch.list ELSE coalesce(public.items_migrated(item."state_modules"), item."state_modules") END
            FROM batch
            WHERE item."handle" = batch.key
                AND item."handle" BETWEEN head.key AND tail.key
                AND batch.list IS NOT NULL
                AND (item.ctid = batch.place OR public.items_migrated(item."state_modules") IS NOT NULL);
            GET DIAGNOSTICS changed = ROW_COUNT;
            IF functions IS NOT NULL THEN
                INSERT INTO public.item_migration_progress VALUES (current_user, functions, tail.key::text)
                ON CONFLICT (role) DO UPDATE SET functions = excluded.functions, last_key = excluded.last_key;
            END IF;
        EXCEPTION WHEN lock_not_available OR deadlock_detected OR serialization_failure THEN
            changed := NULL;
            RAISE NOTICE 'items_migrate: a row from % to % is busy; trying again', head.key, tail.key;
        END;
        COMMIT AND CHAIN;

        IF changed IS NULL THEN
            PERFORM pg_sleep(0.1);
            CONTINUE;
        END IF;
        total_read := total_read + tail.size;
        total_changed := total_changed + changed;
        RAISE NOTICE 'items_migrate: % read, % rewritten, up to %', total_read, total_changed, tail.key;

        SELECT item."handle" AS key INTO head FROM public."persistence_items" AS item
        WHERE item."handle" > tail.key ORDER BY 1 LIMIT 1;
    END LOOP;

    IF functions IS NOT NULL THEN
        DELETE FROM public.item_migration_progress AS run WHERE run.role = current_user;
    END IF;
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
    data jsonb := entry -> public.items_entry_key(entry, 'Data');
    newest integer := public.items_version(module);
    version_key text := 'schemaVersion';
    version numeric;
BEGIN
    IF jsonb_typeof(data) IS DISTINCT FROM 'object' OR public.items_entry_key(entry, 'StructName') IS NULL THEN
        RETURN to_jsonb(text 'expected one "StructName", and one "Data" that is an object');
    END IF;

    IF data - public.items_usual_keys(module) <> '{}' THEN
        version_key := public.items_key_in_any_case(data, version_key);
    END IF;
    version := public.items_integer(coalesce(data -> version_key, '1'), 1, 4294967295);
    IF version_key IS NULL OR version IS NULL THEN
        RETURN to_jsonb(text 'schemaVersion: expected one version, an integer from 1');
    ELSIF version = newest THEN
        RETURN NULL;
    ELSIF version > newest THEN
        RETURN to_jsonb(format('version %s is newer than this SQL, which knows %s', version, newest));
    ELSIF version_key <> 'schemaVersion' THEN
        data := data - version_key;
    END IF;

    IF module IN ('relicstate') THEN
        RETURN public."items_steps_relic_state"(data, version::integer);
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
    SELECT coalesce(public.items_migrated(list), list)
$$;


--
-- Name: items_migrated(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_migrated(list jsonb) RETURNS jsonb
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT public.items_upgraded(list, '{}')
$$;


--
-- Name: items_number(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_number(value jsonb) RETURNS numeric
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
BEGIN
    IF jsonb_typeof(value) <> 'number' THEN
        RETURN public.items_integer(value, -9223372036854775808, 18446744073709551615);
    END IF;
    RETURN CASE WHEN abs(value::numeric) < 1e1000 AND min_scale(value::numeric) <= 1000 THEN trim_scale(value::numeric) END;
END
$$;


--
-- Name: items_object(text[], jsonb[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_object(keys text[], members jsonb[]) RETURNS jsonb
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT coalesce(jsonb_object_agg(key, member), '{}') FROM unnest(keys, members) AS pair (key, member)
$$;


--
-- Name: items_obstacles(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_obstacles(list jsonb) RETURNS TABLE(entry integer, name text, reason text)
    LANGUAGE plpgsql STABLE ROWS 1 PARALLEL SAFE
    AS $$
DECLARE
    module text;
    data jsonb;
    seen text[];
    listed integer[] := '{}';
BEGIN
    list := public.items_migrate_list(list) #> '{}';
    IF list IS NULL OR jsonb_typeof(list) = 'null' THEN
        RETURN;
    ELSIF jsonb_typeof(list) <> 'array' OR public.items_is_too_deep(list) THEN
        reason := 'expected a list, with at most 100 levels of nesting';
        RETURN NEXT;
        RETURN;
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        entry := i;
        name := public.items_entry_name(list -> i);
        module := public.items_fold(name);
        data := CASE WHEN public.items_version(module) IS NOT NULL THEN public.items_migrate_entry(list -> i, module) END;
        reason := CASE
            WHEN name IS NULL THEN 'expected an object with a "StructName"'
            WHEN public.items_version(module) IS NULL THEN NULL
            WHEN module = ANY (seen) THEN 'an earlier entry has this name'
            WHEN public.items_is_within(list -> i, jsonb '{}' -> module) THEN NULL
            WHEN jsonb_typeof(data) IN ('object', 'array') THEN coalesce(
                public.items_excess(CASE jsonb_typeof(data)
                    WHEN 'array' THEN (list - i) || data
                    ELSE jsonb_set(list, ARRAY[i::text, public.items_entry_key(list -> i, 'Data')], data)
                END),
                CASE WHEN public.items_upgraded(list, '{}') IS NULL
                    THEN 'another entry has the same module, with another value'
                    ELSE 'once migrated, an entry of this list would not go down to the version that is written'
                END
            )
            ELSE public.items_text(data)
        END;
        seen := array_append(seen, module);
        IF reason IS NOT NULL THEN
            listed := listed || i;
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
-- Name: items_other_keys(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_other_keys(entry jsonb) RETURNS jsonb
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT CASE
        WHEN entry - ARRAY['StructName', 'Data'] = '{}' THEN '{}'
        ELSE entry - public.items_key_in_any_case(entry, 'StructName') - public.items_key_in_any_case(entry, 'Data')
    END
$$;


--
-- Name: items_real(jsonb, real, real); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_real(value jsonb, low real, high real) RETURNS real
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
DECLARE
    number numeric := public.items_only(value, 'number')::numeric;
    rounded real := CASE WHEN abs(number) < 7.0065e-46 THEN 0 WHEN abs(number) < 3.40282356e38 THEN number::real END;
BEGIN
    RETURN CASE WHEN rounded BETWEEN low AND high THEN rounded END;
END
$$;


--
-- Name: items_regrouped(jsonb, text[], jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_regrouped(list jsonb, modules text[], resting jsonb) RETURNS jsonb
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
DECLARE
    has_rivals boolean := cardinality(array_remove(modules, NULL)) > 1;
    -- By newest name, the entry that is read, without its name. It is null for one that cannot be.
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
    FOREACH module IN ARRAY '{}'::text[] LOOP
        place := array_position(modules, module);
        CONTINUE WHEN place IS NULL;
        entry := list -> (place - 1);
        given := CASE
            WHEN public.items_is_within(entry, resting -> module) THEN '"resting"'
            ELSE public.items_migrate_entry(entry, module)
        END;
        kept := CASE jsonb_typeof(given)
            WHEN 'array' THEN jsonb_set(given, '{0}', public.items_other_keys(entry) || (given -> 0))
            WHEN 'object' THEN jsonb_build_array(jsonb_set(entry, ARRAY[public.items_entry_key(entry, 'Data')], given))
        END;

        IF has_rivals THEN
            module := public.items_lineage(module);
            given := CASE WHEN given IS NULL THEN jsonb_build_array(entry) ELSE coalesce(kept, '[]') END;
            claims := '{}';
            FOR i IN REVERSE jsonb_array_length(given) - 1 .. 0 LOOP
                entry := given -> i;
                name := public.items_lineage(public.items_fold(public.items_entry_name(entry)));
                entry := jsonb_build_array(
                    public.items_entry_version(entry),
                    public.items_data_at(entry, public.items_entry_version(entry)::integer),
                    public.items_other_keys(entry)
                );
                IF taken -> name = entry THEN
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
        CONTINUE WHEN public.items_excess(candidate) IS NOT NULL;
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


--
-- Name: items_rule_apply(text, jsonb, jsonb, bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_rule_apply(op text, a jsonb, b jsonb, rounds bigint) RETURNS jsonb
    LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
    AS $$
DECLARE
    word text := public.items_text(a);
    part text := public.items_text(b);
    x numeric := public.items_only(a, 'number');
    y numeric := public.items_only(b, 'number');
    parts jsonb[];
BEGIN
    IF op = 'Equal' THEN
        RETURN to_jsonb(a = b);
    ELSIF a = 'null' THEN
        RETURN NULL;
    END IF;
    CASE op
    WHEN 'Not' THEN
        RETURN to_jsonb(a = 'false');
    WHEN 'Less' THEN
        RETURN to_jsonb(coalesce(word COLLATE "C" < part, a < nullif(b, 'null')));
    WHEN 'Member' THEN
        RETURN coalesce(a -> part, 'null');
    WHEN 'Entry' THEN
        RETURN a -> part;
    WHEN 'HasKey' THEN
        RETURN to_jsonb(a ? part);
    WHEN 'Element' THEN
        RETURN a -> (CASE WHEN y BETWEEN 0 AND 2147483647 THEN y END)::integer;
    WHEN 'Digits' THEN
        RETURN to_jsonb(x::text);
    WHEN 'StartsWith' THEN
        RETURN to_jsonb(starts_with(word COLLATE "C", part));
    WHEN 'EndsWith' THEN
        RETURN to_jsonb(right(word, length(part)) COLLATE "C" = part);
    WHEN 'Length', 'Contains', 'Matches' THEN
        RETURN CASE
            WHEN length(word) * rounds > 16777216 THEN NULL
            WHEN op = 'Length' THEN to_jsonb(length(word))
            WHEN op = 'Contains' THEN to_jsonb(strpos(word COLLATE "C", part) > 0)
            ELSE to_jsonb(word COLLATE "C" ~ part)
        END;
    WHEN 'Size', 'Sort', 'Keys', 'IntegerKeys', 'HasElement' THEN
        IF jsonb_typeof(a) = 'array' THEN
            parts := ARRAY(SELECT jsonb_array_elements(a));
        ELSE
            parts := ARRAY(SELECT CASE op WHEN 'IntegerKeys' THEN own::jsonb ELSE to_jsonb(own) END FROM jsonb_object_keys(a) AS own);
        END IF;
        RETURN CASE
            WHEN op = 'Size' THEN to_jsonb(cardinality(parts))
            WHEN op <> 'Sort' AND cardinality(parts) * rounds > 100000 THEN NULL
            WHEN op = 'HasElement' THEN to_jsonb(b = ANY (parts))
            ELSE to_jsonb(ARRAY(SELECT own FROM unnest(parts) AS own ORDER BY own))
        END;
    ELSE
        IF greatest(x, y) > 9223372036854775807 OR op = 'Remainder' AND x = -9223372036854775808 AND y = -1 THEN
            RETURN NULL;
        END IF;
        x := CASE op
            WHEN 'Add' THEN x + y
            WHEN 'Subtract' THEN x - y
            WHEN 'Multiply' THEN x * y
            WHEN 'Divide' THEN div(x, nullif(y, 0))
            ELSE mod(x, nullif(y, 0))
        END;
        RETURN CASE WHEN x BETWEEN -9223372036854775808 AND 9223372036854775807 THEN to_jsonb(x) END;
    END CASE;
END
$$;


--
-- Name: items_rule_evaluate(jsonb, jsonb[], jsonb[], bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_rule_evaluate(expression jsonb, modules jsonb[], variables jsonb[], rounds bigint) RETURNS jsonb
    LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
    AS $$
DECLARE
    op text := expression ->> 0;
    first jsonb;
    other jsonb := 'null';
    truth boolean;
    parts jsonb[] := '{}';
BEGIN
    CASE op
    WHEN 'Constant' THEN
        RETURN expression -> 1;
    WHEN 'Integer' THEN
        RETURN to_jsonb((expression ->> 1)::numeric);
    WHEN 'Module' THEN
        RETURN modules[(expression -> 1)::integer];
    WHEN 'Variable' THEN
        RETURN variables[(expression -> 1)::integer + 1];
    WHEN 'List' THEN
        FOR i IN 1 .. jsonb_array_length(expression) - 1 LOOP
            parts := array_append(parts, public.items_rule_evaluate(expression -> i, modules, variables, rounds));
        END LOOP;
        RETURN CASE WHEN array_position(parts, NULL) IS NULL THEN to_jsonb(parts) END;
    ELSE
        first := public.items_rule_evaluate(expression -> 1, modules, variables, rounds);
    END CASE;

    IF op = 'If' THEN
        RETURN public.items_rule_evaluate(expression -> CASE first WHEN 'true' THEN 2 WHEN 'false' THEN 3 END, modules, variables, rounds);
    ELSIF op IN ('And', 'Or') THEN
        IF first = to_jsonb(op = 'Or') THEN
            RETURN first;
        END IF;
        other := public.items_rule_evaluate(expression -> 2, modules, variables, rounds);
        RETURN CASE WHEN other = to_jsonb(op = 'Or') OR other = first THEN nullif(other, 'null') END;
    ELSIF op NOT IN ('All', 'Exists', 'ExistsOne', 'Filter') THEN
        IF expression -> 2 IS NOT NULL THEN
            other := public.items_rule_evaluate(expression -> 2, modules, variables, rounds);
        END IF;
        RETURN public.items_rule_apply(op, first, other, rounds);
    END IF;

    rounds := rounds * jsonb_array_length(nullif(first, 'null'));
    IF rounds IS NULL OR rounds > 100000 THEN
        RETURN NULL;
    END IF;
    -- From here, `other` is NULL once a test has ended in an error.
    FOR i IN 0 .. jsonb_array_length(first) - 1 LOOP
        truth := nullif(public.items_rule_evaluate(expression -> 2, modules, array_append(variables, first -> i), rounds), 'null');
        IF truth IS NULL THEN
            other := NULL;
        ELSIF op = 'All' AND NOT truth OR op = 'Exists' AND truth THEN
            RETURN to_jsonb(truth);
        ELSIF truth AND op <> 'All' THEN
            parts := array_append(parts, first -> i);
        END IF;
    END LOOP;
    RETURN CASE
        WHEN other IS NULL THEN NULL
        WHEN op = 'Filter' THEN to_jsonb(parts)
        ELSE to_jsonb(op = 'All' OR cardinality(parts) = 1)
    END;
END
$$;


--
-- Name: items_rule_fits(jsonb, bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_rule_fits(shape jsonb, size bigint) RETURNS boolean
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT (size < (shape -> 'min')::numeric OR size > (shape -> 'max')::numeric) IS NOT TRUE
$$;


--
-- Name: items_rule_is_broken(jsonb, jsonb[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_rule_is_broken(rule jsonb, modules jsonb[]) RETURNS boolean
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
BEGIN
    FOR i IN 0 .. jsonb_array_length(rule -> 'needs') - 1 LOOP
        IF modules[(rule -> 'needs' -> i)::integer] = 'null' THEN
            RETURN false;
        END IF;
    END LOOP;
    FOR i IN 0 .. jsonb_array_length(rule -> 'names') - 1 LOOP
        IF modules[(rule -> 'names' -> i)::integer] IS NULL THEN
            RETURN true;
        END IF;
    END LOOP;
    RETURN public.items_rule_evaluate(rule -> 'check', modules, '{}', 1) IS DISTINCT FROM 'true';
END
$$;


--
-- Name: items_rule_module(jsonb, text, jsonb, jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_rule_module(list jsonb, module text, givers jsonb, layout jsonb) RETURNS jsonb
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
DECLARE
    data jsonb := public.items_current_data(list, module);
BEGIN
    IF data IS NOT NULL THEN
        RETURN public.items_rule_value(layout -> 'types', layout -> 'root', public.items_only(data, 'object') - 'schemaVersion');
    ELSIF givers = '{}' THEN
        RETURN 'null';
    END IF;
    RETURN CASE WHEN NOT EXISTS (
        SELECT FROM jsonb_array_elements(coalesce(public.items_upgraded(list, '{}'), list)) AS entry
        WHERE coalesce(public.items_entry_version(entry), 1) <= (givers -> public.items_fold(public.items_entry_name(entry)))::numeric
    ) THEN jsonb 'null' END;
END
$$;


--
-- Name: items_rule_number(jsonb, jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_rule_number(shape jsonb, value jsonb) RETURNS jsonb
    LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
    AS $$
DECLARE
    low numeric := shape -> 'min';
    high numeric := shape -> 'max';
    nearest float8;
    whole numeric;
BEGIN
    CASE shape ->> 'kind'
    WHEN 'single' THEN
        RETURN public.items_rule_rank(public.items_real(value, low::real, high::real));
    WHEN 'double' THEN
        RETURN public.items_rule_rank(public.items_double(value, low::float8, high::float8));
    WHEN 'decimal' THEN
        -- Its nearest double counts, and its shape is in millionths.
        nearest := public.items_double(value, -1e9, 1e9);
        whole := round(nearest * 1e6)::bigint;
        whole := CASE WHEN whole::float8 / 1e6 = nearest AND whole BETWEEN low AND high THEN whole END;
    ELSE
        whole := public.items_integer(value, low, high);
    END CASE;
    RETURN CASE
        WHEN whole IS NULL OR to_jsonb(whole) = shape -> 'except' OR NOT shape -> 'among' @> to_jsonb(whole) THEN NULL
        WHEN mod(whole, (shape -> 'step')::numeric) <> 0 THEN NULL
        ELSE coalesce(public.items_rule_rank(nearest), to_jsonb(whole))
    END;
END
$$;


--
-- Name: items_rule_rank(double precision); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_rule_rank(number double precision) RETURNS jsonb
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT to_jsonb(sign(number)::bigint * ('x' || encode(float8send(abs(number)), 'hex'))::bit(64)::bigint)
$$;


--
-- Name: items_rule_string(jsonb, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_rule_string(shape jsonb, word text) RETURNS jsonb
    LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
    AS $$
DECLARE
    rewrite jsonb;
BEGIN
    IF word COLLATE "C" !~ (shape ->> 'pattern') THEN
        rewrite := (SELECT own FROM jsonb_array_elements(shape -> 'rewrites') AS own WHERE word COLLATE "C" ~ (own ->> 0) LIMIT 1);
        word := regexp_replace(word COLLATE "C", rewrite ->> 0, replace(rewrite ->> 1, E'\\U', ''));
        word := CASE WHEN starts_with(rewrite ->> 1, E'\\U') THEN upper(word COLLATE "C") ELSE word END;
        word := public.items_matching(to_jsonb(word), shape ->> 'pattern');
    END IF;
    IF NOT public.items_rule_fits(shape, length(word)) OR shape -> 'hasEnd' = 'true' AND right(word, 1) = chr(10) THEN
        RETURN NULL;
    END IF;
    RETURN CASE shape ->> 'native'
        WHEN 'Tag' THEN to_jsonb(public.items_fold(word))
        WHEN 'Uuid' THEN to_jsonb(public.items_fold(word))
        WHEN 'Instant' THEN to_jsonb(extract(epoch FROM public.items_instant(to_jsonb(word))) * 1000000)
        WHEN 'Duration' THEN to_jsonb(extract(epoch FROM public.items_duration(to_jsonb(word))) * 1000000)
        WHEN 'Timespan' THEN to_jsonb(extract(epoch FROM public.items_timespan(to_jsonb(word))) * 1000000)
        ELSE to_jsonb(word)
    END;
END
$$;


--
-- Name: items_rule_value(jsonb, jsonb, jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_rule_value(types jsonb, shape jsonb, value jsonb) RETURNS jsonb
    LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
    AS $$
DECLARE
    kind text;
    name text;
    field jsonb;
    part jsonb;
    parts jsonb[] := '{}';
    names text[] := '{}';
BEGIN
    LOOP
        kind := shape ->> 'kind';
        IF kind = 'foreign' OR kind = 'option' AND value = 'null' THEN
            RETURN value;
        END IF;
        EXIT WHEN kind IS NULL OR kind NOT IN ('named', 'option', 'union');
        shape := CASE kind
            WHEN 'named' THEN types -> (shape ->> 'name')
            WHEN 'option' THEN shape -> 'of'
            ELSE shape -> 'data' -> public.items_rule_variant(shape, public.items_member(value, shape ->> 'tag'))
        END;
    END LOOP;

    IF kind = 'boolean' THEN
        RETURN public.items_only(value, 'boolean');
    ELSIF kind IN ('integer', 'decimal', 'single', 'double') THEN
        RETURN public.items_rule_number(shape, value);
    ELSIF kind = 'string' THEN
        RETURN public.items_rule_string(shape, public.items_text(value));
    ELSIF kind = 'enum' AND jsonb_typeof(value) <> 'object' THEN
        name := public.items_rule_variant(shape, value);
        RETURN CASE WHEN NOT shape -> 'data' ? name THEN to_jsonb(name) END;
    ELSIF kind IN ('list', 'set') AND jsonb_typeof(value) = 'array' THEN
        FOR i IN 0 .. jsonb_array_length(value) - 1 LOOP
            parts := array_append(parts, public.items_rule_value(types, coalesce(shape -> 'of', shape -> 'positions' -> i), value -> i));
        END LOOP;
        IF kind = 'set' THEN
            parts := ARRAY(SELECT DISTINCT own FROM unnest(parts) AS own ORDER BY own);
        END IF;
        RETURN CASE
            WHEN cardinality(array_remove(parts, NULL)) = jsonb_array_length(value) AND public.items_rule_fits(shape, cardinality(parts))
                THEN to_jsonb(parts)
        END;
    ELSIF kind IS NULL OR kind IN ('list', 'set') OR jsonb_typeof(value) <> 'object' THEN
        RETURN NULL;
    ELSIF kind = 'struct' THEN
        FOR i IN 0 .. jsonb_array_length(shape -> 'fields') - 1 LOOP
            names := array_append(names, shape -> 'fields' -> i ->> 'key');
        END LOOP;
        FOR i IN 1 .. cardinality(names) LOOP
            field := shape -> 'fields' -> (i - 1);
            name := public.items_key(value, names[i], names);
            part := coalesce(value -> name, field -> 'default');
            parts := array_append(parts, CASE
                WHEN name IS NULL THEN NULL
                WHEN part IS NULL THEN field -> 'omitted'
                ELSE public.items_rule_value(types, field -> 'shape', part)
            END);
        END LOOP;
    ELSE
        FOREACH name IN ARRAY ARRAY(SELECT jsonb_object_keys(value)) LOOP
            part := value -> name;
            name := CASE kind
                WHEN 'map' THEN public.items_rule_value(types, shape -> 'key', to_jsonb(name)) #>> '{}'
                ELSE public.items_rule_variant(shape, to_jsonb(name))
            END;
            names := array_append(names, name);
            parts := array_append(parts, public.items_rule_value(types, coalesce(shape -> 'of', shape -> 'data' -> name), part));
        END LOOP;
        IF (SELECT count(DISTINCT own) FROM unnest(names) AS own) < cardinality(names)
            OR NOT public.items_rule_fits(shape, cardinality(names))
            OR kind = 'enum' AND cardinality(names) <> 1
        THEN
            RETURN NULL;
        END IF;
    END IF;
    IF array_position(parts, NULL) IS NOT NULL THEN
        RETURN NULL;
    END IF;
    RETURN public.items_object(names, parts);
END
$$;


--
-- Name: items_rule_variant(jsonb, jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_rule_variant(shape jsonb, value jsonb) RETURNS text
    LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
    AS $$
BEGIN
    IF jsonb_typeof(value) = 'string' AND shape -> 'names' @> value THEN
        RETURN value #>> '{}';
    ELSIF jsonb_typeof(value) = 'number' THEN
        RETURN shape -> 'numbers' ->> public.items_number(value)::text;
    END IF;
    RETURN public.items_variant(value, ARRAY(SELECT jsonb_array_elements_text(shape -> 'names')));
END
$$;


--
-- Name: items_scale(jsonb, numeric, numeric, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_scale(value jsonb, factor numeric, per numeric, rounding text) RETURNS jsonb
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
DECLARE
    product numeric := trim_scale(public.items_number(value) * factor);
    places integer := scale(product) + 30;
BEGIN
    RETURN CASE WHEN value = 'null' THEN value ELSE to_jsonb(trim_scale(CASE
        WHEN rounding = 'nearest' THEN sign(product) * div(2 * abs(product) + per, 2 * per)
        WHEN rounding = 'down' THEN div(product, per) - (mod(product, per) < 0)::integer
        WHEN rounding = 'up' THEN div(product, per) + (mod(product, per) > 0)::integer
        WHEN per = 1 THEN product
        ELSE div(product * ('1e' || places)::numeric, per) * ('1e-' || places)::numeric
    END)) END;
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
        WHEN public.items_fold(word) = public.items_fold(name) THEN true
        WHEN public.items_fold(substr(word, strpos(word, '::') + 2)) <> public.items_fold(name) THEN false
        ELSE word COLLATE "C" ~ '^([A-Za-z0-9_]|[^[:ascii:]])+::'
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
        key1 := public.items_key(data, 'desire', ARRAY['debugNote', 'deeds', 'desire', 'echoMods', 'schemaVersion', 'state']);
        IF key1 IS NULL THEN
            RETURN to_jsonb(text 'desire: expected one clear spelling, on the way to version 2');
        END IF;
        moved := data -> key1;
        data := data - key1;
        IF moved IS NOT NULL THEN
            key1 := public.items_key(data, 'deeds', ARRAY['debugNote', 'deeds', 'desire', 'echoMods', 'schemaVersion', 'state']);
            IF key1 IS NULL THEN
                RETURN to_jsonb(text 'deeds: expected one clear spelling, on the way to version 2');
            END IF;
            IF data ? key1 THEN
                RETURN to_jsonb(text 'deeds: expected no such key yet, on the way to version 2');
            END IF;
            data := jsonb_set(data, ARRAY[key1], moved);
        END IF;

        -- add("echoMods[].bIsActive", true)
        key1 := public.items_key(data, 'echoMods', ARRAY['debugNote', 'deeds', 'desire', 'echoMods', 'schemaVersion', 'state']);
        IF key1 IS NULL THEN
            RETURN to_jsonb(text 'echoMods: expected one clear spelling, on the way to version 2');
        END IF;
        value1 := data -> key1;
        IF jsonb_typeof(value1) = 'array' THEN
            elements1 := '{}';
            FOR i1 IN 0 .. jsonb_array_length(value1) - 1 LOOP
                value2 := value1 -> i1;
                IF jsonb_typeof(value2) = 'object' THEN
                    key3 := public.items_key(value2, 'bIsActive', ARRAY['bIsActive', 'rolledModifier']);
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
        key1 := public.items_key(data, 'state', ARRAY['debugNote', 'deeds', 'desire', 'echoMods', 'schemaVersion', 'state']);
        IF key1 IS NULL THEN
            RETURN to_jsonb(text 'state: expected one clear spelling, on the way to version 2');
        END IF;
        value1 := data -> key1;
        IF public.items_spells(public.items_text(value1), 'Dormant') THEN
            value1 := '"Sealed"';
            data := jsonb_set(data, ARRAY[key1], value1);
        END IF;

        -- remove("debugNote")
        key1 := public.items_key(data, 'debugNote', ARRAY['debugNote', 'deeds', 'desire', 'echoMods', 'schemaVersion', 'state']);
        IF key1 IS NULL THEN
            RETURN to_jsonb(text 'debugNote: expected one clear spelling, on the way to version 2');
        END IF;
        data := data - key1;

        version := 2;
    END IF;

    IF version = 2 THEN
        -- rename("deeds", "progress.value")
        moved := NULL;
        key1 := public.items_key(data, 'deeds', ARRAY['deeds', 'echoMods', 'progress', 'schemaVersion', 'state']);
        IF key1 IS NULL THEN
            RETURN to_jsonb(text 'deeds: expected one clear spelling, on the way to version 3');
        END IF;
        moved := data -> key1;
        data := data - key1;
        IF moved IS NOT NULL THEN
            key1 := public.items_key(data, 'progress', ARRAY['deeds', 'echoMods', 'progress', 'schemaVersion', 'state']);
            IF key1 IS NULL THEN
                RETURN to_jsonb(text 'progress: expected one clear spelling, on the way to version 3');
            END IF;
            value1 := coalesce(nullif(data -> key1, 'null'), '{}');
            IF jsonb_typeof(value1) <> 'object' THEN
                RETURN to_jsonb(text 'progress: expected an object, on the way to version 3');
            END IF;
            key2 := public.items_key(value1, 'value', ARRAY['target', 'value']);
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
        key1 := public.items_key(data, 'progress', ARRAY['deeds', 'echoMods', 'progress', 'schemaVersion', 'state']);
        IF key1 IS NULL THEN
            RETURN to_jsonb(text 'progress: expected one clear spelling, on the way to version 3');
        END IF;
        value1 := data -> key1;
        IF jsonb_typeof(value1) = 'object' THEN
            key2 := public.items_key(value1, 'target', ARRAY['target', 'value']);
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
-- Name: items_timespan(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_timespan(value jsonb) RETURNS interval
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $_$
DECLARE
    word text := public.items_matching(value, E'^(?!-[0.:]\x2A$)[+-]0[0-9]{7}\\.([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]\\.[0-9]{7}00$');
    sign integer := (left(word, 1) || '1')::integer;
BEGIN
    RETURN make_interval(
        hours => sign * (substr(word, 2, 8)::integer * 24 + substr(word, 11, 2)::integer),
        mins => sign * substr(word, 14, 2)::integer,
        secs => sign * substr(word, 17, 9)::float8
    );
END
$_$;


--
-- Name: items_upgraded(jsonb, jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_upgraded(list jsonb, resting jsonb) RETURNS jsonb
    LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS $$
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
    IF jsonb_typeof(list) IS DISTINCT FROM 'array' OR public.items_is_too_deep(list) THEN
        RETURN NULL;
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        entry := list -> i;
        module := public.items_fold(public.items_entry_name(entry));
        IF public.items_lineage(module) IS NOT NULL THEN
            related := coalesce(related, array_fill(NULL::text, ARRAY[jsonb_array_length(list)]));
            related[i + 1] := module;
            is_behind := is_behind OR public.items_entry_version(entry) < public.items_version(module);
            CONTINUE;
        END IF;
        -- The game reads only the first entry of a name, and carries the others as they are.
        CONTINUE WHEN coalesce(public.items_version(module), 1) = 1 OR module = ANY (seen);
        seen := array_append(seen, module);
        CONTINUE WHEN public.items_is_within(entry, resting -> module);
        data := public.items_migrate_entry(entry, module);
        IF jsonb_typeof(data) = 'object' THEN
            candidate := jsonb_set(coalesce(migrated, list), ARRAY[i::text, public.items_entry_key(entry, 'Data')], data);
            migrated := CASE WHEN public.items_excess(candidate) IS NULL THEN candidate ELSE migrated END;
        END IF;
    END LOOP;
    IF is_behind THEN
        RETURN coalesce(public.items_regrouped(coalesce(migrated, list), related, resting), migrated);
    END IF;
    RETURN migrated;
END
$$;


--
-- Name: items_usual_keys(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_usual_keys(module text) RETURNS text[]
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
    SELECT CASE
        WHEN module IN ('corruptedstate') THEN ARRAY['bCorrupted', 'corruptedMod', 'corruptionType', 'schemaVersion']
        WHEN module IN ('fracturedstate') THEN ARRAY['fracturedMod', 'schemaVersion']
        WHEN module IN ('relicstate') THEN ARRAY['debugNote', 'deeds', 'desire', 'echoMods', 'progress', 'schemaVersion', 'state']
        WHEN module IN ('remnantitemstate') THEN ARRAY['activeDesire', 'echoMods', 'era', 'poolRef', 'schemaVersion', 'state']
        WHEN module IN ('veiledstate') THEN ARRAY['bUnveiled', 'schemaVersion', 'veiledMods']
        WHEN module IS NOT NULL THEN ARRAY['schemaVersion']
    END
$$;


--
-- Name: items_uuid(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_uuid(value jsonb) RETURNS uuid
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $_$
BEGIN
    RETURN public.items_matching(value, '^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$')::uuid;
END
$_$;


--
-- Name: items_variant(jsonb, text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_variant(value jsonb, names text[]) RETURNS text
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
DECLARE
    word text := public.items_text(value);
BEGIN
    IF word = ANY (names) THEN
        RETURN word;
    END IF;
    RETURN (
        SELECT name FROM unnest(names) AS name WHERE public.items_spells(word, name)
        ORDER BY length(name) DESC LIMIT 1
    );
END
$$;


--
-- Name: items_variant_key(jsonb, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.items_variant_key(object jsonb, key text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
    AS $$
BEGIN
    RETURN (
        SELECT CASE count(*) WHEN 0 THEN key WHEN 1 THEN min(spelled) END
        FROM jsonb_object_keys(object) AS spelled
        WHERE public.items_spells(spelled, key)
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
-- Name: item_migration_progress; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.item_migration_progress (
    role name NOT NULL,
    functions text NOT NULL,
    last_key text NOT NULL
);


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
-- Name: items_versions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.items_versions AS
 SELECT public.items_entry_name(entry.value) AS module,
    (public.items_integer(to_jsonb(public.items_entry_version(entry.value)), (1)::numeric, ('4294967295'::bigint)::numeric))::bigint AS version,
    count(*) AS entries
   FROM public.persistence_items item,
    LATERAL jsonb_array_elements(public.items_only(item.state_modules, 'array'::text)) entry(value)
  GROUP BY (public.items_entry_name(entry.value)), ((public.items_integer(to_jsonb(public.items_entry_version(entry.value)), (1)::numeric, ('4294967295'::bigint)::numeric))::bigint);


--
-- Name: VIEW items_versions; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.items_versions IS 'How many entries are stored under each name, at each version. Generated by `items gen sql`.';


--
-- Name: items_violations; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.items_violations AS
 SELECT item.handle,
    broken.name AS rule
   FROM public.persistence_items item,
    LATERAL public.items_broken_rules(item.state_modules) broken(name);


--
-- Name: VIEW items_violations; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON VIEW public.items_violations IS 'The rules that each item breaks, but for those on the item as it was stored. Generated by `items gen sql`.';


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
-- Data for Name: item_migration_progress; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: persistence_backfills; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: persistence_characters; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_characters VALUES (1000000000000, 2, -796214639317394796, 1, 1000000000303, 1, '[]');
INSERT INTO public.persistence_characters VALUES (1000000000200, 2, -3062788380571026197, 1, 1000000000303, 1, '[]');


--
-- Data for Name: persistence_containers; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_containers VALUES (1000000000001, 1000000000000, 'Plain', 'Backpack', '{"Grid": {"width": 6, "height": 3}}', '{"deny": [], "allow": [], "custom": [], "maxCount": null, "maxWeight": 50}');
INSERT INTO public.persistence_containers VALUES (1000000000002, 1000000000000, 'Plain', 'Worn', '{"Slots": ["Slot.MainHand"]}', '{"deny": [], "allow": [], "custom": [], "maxCount": null, "maxWeight": null}');
INSERT INTO public.persistence_containers VALUES (1000000000201, 1000000000200, 'Plain', NULL, '{"List": {"slots": 8}}', '{"deny": [], "allow": [], "custom": [], "maxCount": null, "maxWeight": null}');


--
-- Data for Name: persistence_handles; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_handles VALUES (true, 1000000004496);


--
-- Data for Name: persistence_items; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_items VALUES (1000000000005, 1000000000000, 'satchel', 1, 1000000000001, '{"Cell": {"x": 2, "y": 0, "rotation": "None"}}', NULL, '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000006, 1000000000000, 'arrow', 20, 1000000000001, '{"Cell": {"x": 0, "y": 0, "rotation": "None"}}', NULL, '{}', '[]', '[]');
INSERT INTO public.persistence_items VALUES (1000000000202, 1000000000200, 'ember_blade', 1, 1000000000201, '{"Index": 0}', NULL, '{"Stat.Damage": 21.0}', '[]', '[{"Data": {"era": {"tagName": "Era.Debug"}, "state": "Awakened", "poolRef": "/Game/DataAssets/Items/Modifiers/RemnantItems.RemnantItems", "echoMods": [{"bIsActive": false, "bIsRevealed": false, "rolledModifier": {"tier": 2, "value": 12.5, "modifierId": "Fire"}}], "activeDesire": {"target": 3, "taskTag": {"tagName": "Desire.Kill.Any"}, "progress": 0}, "schemaVersion": 1}, "StructName": "RemnantItemState"}]');
INSERT INTO public.persistence_items VALUES (1000000000004, 1000000000200, 'ember_blade', 1, 1000000000201, '{"Index": 1}', NULL, '{"Stat.Damage": 21.0}', '[]', '[{"Data": {"era": {"tagName": "Era.Debug"}, "state": "Awakened", "poolRef": "/Game/DataAssets/Items/Modifiers/RemnantItems.RemnantItems", "echoMods": [{"bIsActive": true, "bIsRevealed": true, "rolledModifier": {"tier": 2, "value": 12.5, "modifierId": "Fire"}}], "activeDesire": {"target": 3, "taskTag": {"tagName": "Desire.Kill.Any"}, "progress": 3}, "schemaVersion": 1}, "StructName": "RemnantItemState"}, {"Data": {"bUnveiled": false, "veiledMods": [], "schemaVersion": 1}, "StructName": "VeiledState"}]');
INSERT INTO public.persistence_items VALUES (1000000000203, 1000000000000, 'arrow', 200, 1000000000001, '{"Cell": {"x": 1, "y": 0, "rotation": "None"}}', NULL, '{}', '[]', '[]');


--
-- Data for Name: persistence_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_migrations VALUES (1, '2026-12-30 06:49:19.349643+00');
INSERT INTO public.persistence_migrations VALUES (2, '2026-12-30 06:49:19.349643+00');


--
-- Data for Name: persistence_trades; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_trades VALUES (1000000000000, 1000000000200, 390214032064216038, '2026-12-30 06:49:19.51453+00');


--
-- Name: item_migration_progress item_migration_progress_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.item_migration_progress
    ADD CONSTRAINT item_migration_progress_pkey PRIMARY KEY (role);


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

\unrestrict OxdrXGpxhYX9uvPYDxkcLOmTmysArxxovWX1GOhw2AroMgzIOmkXD56aegbQVma

