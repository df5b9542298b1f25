-- Reads keys and values in every spelling that the game's loader accepts.

SET client_encoding = 'UTF8';
BEGIN;

-- Lowers the case of ASCII letters only, whatever the database's locale.
CREATE OR REPLACE FUNCTION ${schema}items_fold(word text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT lower(word COLLATE "C")
$$;

CREATE OR REPLACE FUNCTION ${schema}items_text(value jsonb) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN CASE WHEN jsonb_typeof(value) = 'string' THEN value #>> '{}' END;
END
$$;

-- Whether `word` is `name` in any ASCII case, with or without an `EEnumName::` before it.
CREATE OR REPLACE FUNCTION ${schema}items_spells(word text, name text) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN CASE
        WHEN word IS NULL THEN false
        WHEN ${body_schema}items_fold(word) = ${body_schema}items_fold(name) THEN true
        WHEN ${body_schema}items_fold(substr(word, strpos(word, '::') + 2)) <> ${body_schema}items_fold(name) THEN false
        ELSE word COLLATE "C" ~ '^([A-Za-z0-9_]|[^[:ascii:]])+::'
    END;
END
$$;

-- How an object spells `key`, in any ASCII case or as an exported tag: `key` itself if it has none, NULL if it has two.
CREATE OR REPLACE FUNCTION ${schema}items_key_in_any_case(object jsonb, key text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN (
        SELECT CASE count(*) WHEN 0 THEN key WHEN 1 THEN min(spelled) END
        FROM jsonb_object_keys(object) AS spelled
        WHERE ${body_schema}items_fold(spelled)
            IN (${body_schema}items_fold(key), '(tagname="' || ${body_schema}items_fold(key) || '")')
    );
END
$$;

-- How an object spells the name of a variant, which may have an `EEnumName::` before it.
CREATE OR REPLACE FUNCTION ${schema}items_variant_key(object jsonb, key text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN (
        SELECT CASE count(*) WHEN 0 THEN key WHEN 1 THEN min(spelled) END
        FROM jsonb_object_keys(object) AS spelled
        WHERE ${body_schema}items_spells(spelled, key)
    );
END
$$;

-- How an object spells `key`. It skips the search if the object has only `usual` keys, none of which is another
-- spelling of `key`.
CREATE OR REPLACE FUNCTION ${schema}items_key(object jsonb, key text, usual text[]) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN object - usual = '{}' THEN key ELSE ${body_schema}items_key_in_any_case(object, key) END
$$;

-- How an entry spells `StructName` or `Data`, without a search if the entry is canonical.
CREATE OR REPLACE FUNCTION ${schema}items_entry_key(entry jsonb, key text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN entry - ARRAY['StructName', 'Data'] = '{}' THEN key
        ELSE ${body_schema}items_key_in_any_case(entry, key)
    END
$$;

-- An entry's name as it is written. If the key has several spellings, it picks the one that the game would.
CREATE OR REPLACE FUNCTION ${schema}items_find_name(entry jsonb) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    IF jsonb_typeof(entry) <> 'object' THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT ${body_schema}items_text(value) FROM jsonb_each(entry)
        WHERE ${body_schema}items_fold(key) = 'structname'
        ORDER BY key <> 'StructName', key COLLATE "C" LIMIT 1
    );
END
$$;

-- As `items_find_name`, without a search if the entry is canonical.
CREATE OR REPLACE FUNCTION ${schema}items_entry_name(entry jsonb) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE jsonb_typeof(entry -> 'StructName')
        WHEN 'string' THEN entry ->> 'StructName'
        ELSE ${body_schema}items_find_name(entry)
    END
$$;

-- Whether a list nests deeper than the game loads, and so perhaps deeper than PostgreSQL's stack
-- can rebuild. A short list is safe, and is not searched.
CREATE OR REPLACE FUNCTION ${schema}items_is_too_deep(list jsonb) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT pg_column_size(list) > 4096 AND jsonb_path_exists(list, 'strict $.**{101}')
$$;

-- Why the game would not load a migrated list, or NULL. The list must not be compressed. A list under 768 bytes is
-- within the limits: each level takes at least 8 bytes, and no number under 12 bytes prints as more than 150 kB.
CREATE OR REPLACE FUNCTION ${schema}items_excess(list jsonb) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN pg_column_size(list) < 768 THEN NULL
        WHEN list -> 1024 IS NOT NULL THEN 'once migrated, the list would have more than 1024 entries'
        WHEN jsonb_path_exists(list, 'strict $.**{100} ? (@.type() == "array" || @.type() == "object")')
            THEN 'once migrated, it would nest more than 100 levels deep'
        WHEN octet_length(list::text) > 16777216 THEN 'once migrated, the list would be larger than 16 MiB'
    END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_object(keys text[], members jsonb[]) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT coalesce(jsonb_object_agg(key, member), '{}') FROM unnest(keys, members) AS pair (key, member)
$$;

-- The value of a number with at most 1,000 digits on either side of its point, or of a 64-bit integer's decimal string.
CREATE OR REPLACE FUNCTION ${schema}items_number(value jsonb) RETURNS numeric
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    IF jsonb_typeof(value) <> 'number' THEN
        RETURN ${body_schema}items_integer(value, -9223372036854775808, 18446744073709551615);
    END IF;
    RETURN CASE WHEN abs(value::numeric) < 1e1000 AND min_scale(value::numeric) <= 1000 THEN trim_scale(value::numeric) END;
END
$$;

-- The step `scale`. NULL if the value is no number. `div` is exact, where `/` would round.
CREATE OR REPLACE FUNCTION ${schema}items_scale(value jsonb, factor numeric, per numeric, rounding text) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    product numeric := trim_scale(${body_schema}items_number(value) * factor);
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

-- The step `convert`. NULL if the value does not convert.
CREATE OR REPLACE FUNCTION ${schema}items_convert(value jsonb, kind text, low numeric DEFAULT 0, high numeric DEFAULT 1) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    number numeric := CASE value WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE ${body_schema}items_number(value) END;
BEGIN
    RETURN CASE
        WHEN kind = 'list' THEN CASE value WHEN 'null' THEN '[]' ELSE jsonb_build_array(value) END
        WHEN value = 'null' THEN value
        WHEN kind = 'element' THEN CASE
            WHEN jsonb_typeof(value) = 'array' AND value -> 1 IS NULL THEN coalesce(value -> 0, 'null')
        END
        WHEN kind = 'number' THEN CASE
            WHEN ${body_schema}items_text(value) COLLATE "C" ~ '^-?(0|[1-9][0-9]*)([.][0-9]+)?$' AND length(value #>> '{}') <= 2002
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
$$;

-- Each of the following readers gives NULL for a value that is not of its type, and never fails.

CREATE OR REPLACE FUNCTION ${schema}items_member(object jsonb, key text, fallback jsonb DEFAULT NULL) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    IF jsonb_typeof(object) IS DISTINCT FROM 'object' THEN
        RETURN NULL;
    ELSIF NOT object ? key THEN
        key := ${body_schema}items_key_in_any_case(object, key);
    END IF;
    RETURN CASE WHEN key IS NOT NULL THEN coalesce(object -> key, fallback) END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_only(value jsonb, kind text) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN CASE WHEN jsonb_typeof(value) = kind THEN value END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_integer(value jsonb, low numeric, high numeric) RETURNS numeric
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    number numeric;
BEGIN
    IF jsonb_typeof(value) = 'number' THEN
        number := value::numeric;
    ELSIF ${body_schema}items_text(value) COLLATE "C" ~ '^(0|-?[1-9][0-9]{0,19})$' THEN
        number := (value #>> '{}')::numeric;
    END IF;
    RETURN CASE WHEN number BETWEEN low AND high AND number = trunc(number) THEN trunc(number) END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_decimal(value jsonb, low numeric, high numeric) RETURNS numeric
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    number numeric := ${body_schema}items_only(value, 'number')::numeric;
BEGIN
    RETURN CASE WHEN number BETWEEN low AND high THEN trim_scale(round(number, 6)) END;
END
$$;

-- Reads a 32-bit float. A plain cast would fail on a number that rounds to zero or to infinity.
CREATE OR REPLACE FUNCTION ${schema}items_real(value jsonb, low real, high real) RETURNS real
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    number numeric := CASE jsonb_typeof(value) WHEN 'number' THEN value::numeric END;
    rounded real := CASE WHEN abs(number) < 7.0065e-46 THEN 0 WHEN abs(number) < 2.0 ^ 128 - 2.0 ^ 103 THEN number::real END;
BEGIN
    RETURN CASE WHEN rounded BETWEEN low AND high THEN rounded END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_double(value jsonb, low float8, high float8) RETURNS float8
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    number numeric := CASE jsonb_typeof(value) WHEN 'number' THEN value::numeric END;
    rounded float8 := CASE WHEN abs(number) < 2.4704e-324 THEN 0 WHEN abs(number) < 2.0 ^ 1024 - 2.0 ^ 970 THEN number::float8 END;
BEGIN
    RETURN CASE WHEN rounded BETWEEN low AND high THEN rounded END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_variant(value jsonb, names text[]) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    word text := ${body_schema}items_text(value);
BEGIN
    IF word = ANY (names) THEN
        RETURN word;
    END IF;
    RETURN (
        SELECT name FROM unnest(names) AS name WHERE ${body_schema}items_spells(word, name)
        ORDER BY length(name) DESC LIMIT 1
    );
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_matching(value jsonb, pattern text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN CASE WHEN ${body_schema}items_text(value) COLLATE "C" ~ pattern THEN value #>> '{}' END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_uuid(value jsonb) RETURNS uuid
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN ${body_schema}items_matching(value, ${Uuid})::uuid;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_date(value jsonb) RETURNS date
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN ${body_schema}items_matching(value, ${Date})::date;
END
$$;

-- Reads an instant, in whole microseconds. A cast would refuse an offset past 15:59, and a leap second with a fraction.
CREATE OR REPLACE FUNCTION ${schema}items_instant(value jsonb) RETURNS timestamptz
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    word text := ${body_schema}items_matching(to_jsonb(regexp_replace(
        ${body_schema}items_text(value) COLLATE "C",
        '^([0-9]{4})[.]([0-9]{2})[.]([0-9]{2})-([0-9]{2})[.]([0-9]{2})[.]([0-9]{2})$',
        E'\\1-\\2-\\3T\\4:\\5:\\6Z'
    )), ${Instant});
    zone text := CASE WHEN right(word, 1) IN ('Z', 'z') THEN '+00:00' ELSE right(word, 6) END;
BEGIN
    RETURN (left(word, 10)::date + make_interval(
        hours => substr(word, 12, 2)::integer - left(zone, 3)::integer,
        mins => substr(word, 15, 2)::integer - (left(zone, 1) || right(zone, 2))::integer,
        secs => substring(substr(word, 18, 9) FROM '^[0-9.]+')::float8
    )) AT TIME ZONE 'UTC';
END
$$;

-- The exact seconds of a valid duration. A day counts as 24 hours, whatever daylight saving does.
CREATE OR REPLACE FUNCTION ${schema}items_seconds(word text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT sum(
        (coalesce(nullif(ltrim(part[1], '0'), ''), '0') || '.' || left(coalesce(part[2], '0'), 9))::numeric
            * CASE part[3] WHEN 'W' THEN 604800 WHEN 'D' THEN 86400 WHEN 'H' THEN 3600 WHEN 'M' THEN 60 ELSE 1 END
    )
    FROM regexp_matches(word, '([0-9]+)(?:[.,]([0-9]+))?([A-Z])', 'g') AS part
$$;

-- Reads a duration, in whole microseconds.
CREATE OR REPLACE FUNCTION ${schema}items_duration(value jsonb) RETURNS interval
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    seconds numeric := ${body_schema}items_seconds(${body_schema}items_matching(value, ${Duration}));
BEGIN
    RETURN make_interval(hours => div(seconds, 3600)::integer, secs => trunc(mod(seconds, 3600), 6));
END
$$;

-- As `items_duration`, for Unreal's form.
CREATE OR REPLACE FUNCTION ${schema}items_timespan(value jsonb) RETURNS interval
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    word text := ${body_schema}items_matching(value, ${Timespan});
    sign integer := (left(word, 1) || '1')::integer;
BEGIN
    RETURN make_interval(
        hours => sign * (substr(word, 2, 8)::integer * 24 + substr(word, 11, 2)::integer),
        mins => sign * substr(word, 14, 2)::integer,
        secs => sign * substr(word, 17, 9)::float8
    );
END
$$;

-- Whether a value can become the `Data` of a module that is split off.
CREATE OR REPLACE FUNCTION ${schema}items_is_part(value jsonb) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT jsonb_typeof(value) = 'object' AND CASE
        WHEN strpos(${body_schema}items_fold(value::text), '"schemaversion"') = 0 THEN true
        WHEN jsonb_typeof(value) = 'object'
            THEN coalesce(NOT value ? ${body_schema}items_key_in_any_case(value, 'schemaVersion'), false)
    END
$$;

-- An entry's version, or NULL if it has no clear one.
CREATE OR REPLACE FUNCTION ${schema}items_entry_version(entry jsonb) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT CASE jsonb_typeof(entry #> '{Data,schemaVersion}')
        WHEN 'number' THEN (entry #> '{Data,schemaVersion}')::numeric
        ELSE ${body_schema}items_integer(
            ${body_schema}items_member(${body_schema}items_member(entry, 'Data'), 'schemaVersion', '1'), 1, 4294967295
        )
    END
$$;

-- Whether an entry's version is within `range`, which is `[least, greatest]`. False if `range` is NULL.
CREATE OR REPLACE FUNCTION ${schema}items_is_within(entry jsonb, range jsonb) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT range IS NOT NULL
        AND coalesce(${body_schema}items_entry_version(entry) BETWEEN (range -> 0)::numeric AND (range -> 1)::numeric, false)
$$;

-- The keys of an entry beside its name and its data.
CREATE OR REPLACE FUNCTION ${schema}items_other_keys(entry jsonb) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN entry - ARRAY['StructName', 'Data'] = '{}' THEN '{}'
        ELSE entry - ${body_schema}items_key_in_any_case(entry, 'StructName') - ${body_schema}items_key_in_any_case(entry, 'Data')
    END
$$;

-- An entry's `Data` without its version, or NULL if the entry is not at `version`.
CREATE OR REPLACE FUNCTION ${schema}items_data_at(entry jsonb, version integer) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN ${body_schema}items_entry_version(entry) IS DISTINCT FROM version THEN NULL
        WHEN entry #> '{Data,schemaVersion}' IS NOT NULL THEN (entry -> 'Data') - 'schemaVersion'
        ELSE ${body_schema}items_member(entry, 'Data')
            - ${body_schema}items_key_in_any_case(${body_schema}items_member(entry, 'Data'), 'schemaVersion')
    END
$$;

${patterns}
${foreign}
${values}
${canonical}
${conversions}
${qualify}COMMIT;
