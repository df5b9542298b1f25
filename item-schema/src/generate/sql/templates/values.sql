-- What the readers share. Each type has a reader, which validates a value in every spelling that the game loads, and
-- gives its meaning. That is equal for two values exactly when they load as equal: it has defaults filled in, unknown
-- keys left out, tags in lower case and sets sorted. With `for_rules`, each time becomes a count of microseconds.
--
-- A reader gives NULL if the value as a whole does not fit, and for any other problem a JSON string with a path and what
-- is expected there. So the reader of an enum or a foreign type, whose meaning can be a string, wraps that in a list.

-- An integer that sorts as the number does. The bits of a positive double increase with its value.
CREATE OR REPLACE FUNCTION ${schema}items_rank(number float8) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN to_jsonb(sign(number)::bigint * ('x' || encode(float8send(abs(number)), 'hex'))::bit(64)::bigint);
END
$$;

-- A decimal in millionths. It is read as its nearest double.
CREATE OR REPLACE FUNCTION ${schema}items_millionths(value jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    nearest float8 := ${body_schema}items_double(value, -1e9, 1e9);
    whole bigint := round(nearest * 1e6);
BEGIN
    RETURN CASE WHEN whole::float8 / 1e6 = nearest THEN to_jsonb(whole) END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_multiple(number numeric, step numeric) RETURNS numeric
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN CASE WHEN mod(number, step) = 0 THEN number END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_among(number numeric, allowed numeric[]) RETURNS numeric
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN CASE WHEN number = ANY (allowed) THEN number END;
END
$$;

-- A string that has a syntax of its own. One in Unreal's spelling is rewritten to match the pattern.
CREATE OR REPLACE FUNCTION ${schema}items_read_text(value jsonb, kind text) RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    word text := CASE jsonb_typeof(value) WHEN 'string' THEN value #>> '{}' END;
    pattern text := CASE kind
${patterns}    END;
    rewrites jsonb;
    rewrite jsonb;
BEGIN
    IF word COLLATE "C" ~ pattern THEN
        RETURN word;
    END IF;
    rewrites := CASE kind
${rewrites}    END;
    rewrite := (SELECT own FROM jsonb_array_elements(rewrites) AS own WHERE word COLLATE "C" ~ (own ->> 0) LIMIT 1);
    word := CASE rewrite ->> 1
        WHEN E'\\Y' THEN (
            SELECT concat('P', 365 * parts[1]::integer + coalesce(parts[2]::integer, 0), 'D', parts[3])
            FROM regexp_match(word COLLATE "C", rewrite ->> 0) AS parts
        )
        ELSE regexp_replace(word COLLATE "C", rewrite ->> 0, replace(rewrite ->> 1, E'\\U', ''))
    END;
    word := CASE WHEN starts_with(rewrite ->> 1, E'\\U') THEN upper(word COLLATE "C") ELSE word END;
    RETURN ${body_schema}items_matching(to_jsonb(word), pattern);
END
$$;

-- The spelling that the game writes for a valid instant.
CREATE OR REPLACE FUNCTION ${schema}items_canonical_instant(word text) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE AS $$
    SELECT to_char(${body_schema}items_instant(to_jsonb(regexp_replace(word, '[.][0-9]+', ''))) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS')
        || rtrim(rtrim(coalesce(substring(word FROM '[.][0-9]{1,9}'), ''), '0'), '.') || 'Z'
$$;

-- The spelling that the game writes for a valid duration.
CREATE OR REPLACE FUNCTION ${schema}items_canonical_duration(word text) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    seconds numeric := ${body_schema}items_seconds(word);
    days numeric := least(div(seconds, 86400), 999999);
    hours numeric := least(div(seconds - days * 86400, 3600), 99999999);
    minutes numeric := least(div(seconds - days * 86400 - hours * 3600, 60), 999999999);
    rest numeric := trim_scale(seconds - days * 86400 - hours * 3600 - minutes * 60);
    clock text := concat(nullif(hours, 0)::text || 'H', nullif(minutes, 0)::text || 'M', nullif(rest, 0)::text || 'S');
BEGIN
    RETURN CASE seconds WHEN 0 THEN 'PT0S' ELSE concat('P', nullif(days, 0)::text || 'D', 'T' || nullif(clock, '')) END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_canonical_text(word text, native text) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
BEGIN
    RETURN to_jsonb(CASE native
        WHEN 'Uuid' THEN ${body_schema}items_fold(word)
        WHEN 'Instant' THEN ${body_schema}items_canonical_instant(word)
        WHEN 'Duration' THEN ${body_schema}items_canonical_duration(word)
        ELSE word
    END);
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_time_meaning(word text, native text, for_rules boolean) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    canonical jsonb := ${body_schema}items_canonical_text(word, native);
BEGIN
    RETURN CASE
        WHEN NOT for_rules THEN canonical
        WHEN native = 'Instant' THEN to_jsonb(extract(epoch FROM ${body_schema}items_instant(canonical)) * 1000000)
        WHEN native = 'Duration' THEN to_jsonb(extract(epoch FROM ${body_schema}items_duration(canonical)) * 1000000)
        ELSE to_jsonb(extract(epoch FROM ${body_schema}items_timespan(canonical)) * 1000000)
    END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_read_variant(shape jsonb, value jsonb) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
BEGIN
    IF jsonb_typeof(value) = 'string' AND shape -> 'names' @> value THEN
        RETURN value #>> '{}';
    ELSIF jsonb_typeof(value) = 'number' THEN
        RETURN shape -> 'numbers' ->> ${body_schema}items_number(value)::text;
    END IF;
    RETURN ${body_schema}items_variant(value, ARRAY(SELECT jsonb_array_elements_text(shape -> 'names')));
END
$$;

-- Rules may read a value that SQL cannot validate, but a migration must not stamp a version on it.
CREATE OR REPLACE FUNCTION ${schema}items_read_foreign(types jsonb, schema jsonb, value jsonb, for_rules boolean) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    allows boolean := ${body_schema}items_allows(types, schema, value, 0);
BEGIN
    RETURN CASE
        WHEN coalesce(allows, for_rules) THEN jsonb_build_array(value)
        WHEN allows IS NULL THEN to_jsonb(text ': SQL cannot tell whether its schema allows this value')
    END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_set(meanings jsonb[]) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    sorted jsonb[] := ARRAY(SELECT DISTINCT meaning FROM unnest(meanings) AS meaning ORDER BY meaning);
BEGIN
    IF cardinality(sorted) < cardinality(meanings) THEN
        RETURN to_jsonb(text ': expected no repeats in a set');
    END IF;
    RETURN to_jsonb(sorted);
END
$$;

-- The keys of an object that are `key` in any ASCII case.
CREATE OR REPLACE FUNCTION ${schema}items_spellings(object jsonb, key text) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN ARRAY(SELECT own FROM jsonb_object_keys(object) AS own WHERE ${body_schema}items_fold(own) = ${body_schema}items_fold(key));
END
$$;

-- What an object has under `keys` in any ASCII case, over their defaults. A key with two spellings is left out.
CREATE OR REPLACE FUNCTION ${schema}items_fields(object jsonb, keys text[], defaults jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    fields jsonb := defaults;
    key text;
    spellings text[];
BEGIN
    IF object - keys = '{}' THEN
        RETURN defaults || object;
    END IF;
    FOREACH key IN ARRAY keys LOOP
        spellings := ${body_schema}items_spellings(object, key);
        fields := CASE cardinality(spellings)
            WHEN 0 THEN fields
            WHEN 1 THEN jsonb_set(fields, ARRAY[key], object -> spellings[1])
            ELSE fields - key
        END;
    END LOOP;
    RETURN fields;
END
$$;

-- The problem of a value whose part at `place` does not fit. `reading` is what that part's reader gave.
CREATE OR REPLACE FUNCTION ${schema}items_problem(place text, reading jsonb, expected text) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT to_jsonb(place || coalesce(reading #>> '{}', ': expected ' || expected))
$$;

-- As `items_problem`, for the key of a struct.
CREATE OR REPLACE FUNCTION ${schema}items_key_problem(object jsonb, key text, reading jsonb, expected text) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN ${body_schema}items_problem('.' || key, reading, CASE cardinality(${body_schema}items_spellings(object, key))
        WHEN 0 THEN 'this key'
        WHEN 1 THEN expected
        ELSE 'one spelling of the key'
    END);
END
$$;

-- The problem in what the reader of a `Data` gave, or NULL if that is a meaning.
CREATE OR REPLACE FUNCTION ${schema}items_data_problem(reading jsonb) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN CASE WHEN reading IS NULL THEN 'expected an object' ELSE ltrim(${body_schema}items_text(reading), '.: ') END;
END
$$;

-- Whether the elements or keys of each list or object at the path all differ by more than ASCII case.
CREATE OR REPLACE FUNCTION ${schema}items_all_differ(data jsonb, path jsonpath) RETURNS boolean
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    collections jsonb := jsonb_path_query_array(data, path, silent => true);
    elements jsonb;
    seen jsonb[];
BEGIN
    FOR i IN 0 .. jsonb_array_length(collections) - 1 LOOP
        elements := ${body_schema}items_fold(CASE jsonb_typeof(collections -> i)
            WHEN 'object' THEN jsonb_path_query_array(collections -> i, '$.keyvalue().key')
            WHEN 'array' THEN collections -> i
            ELSE '[]'
        END::text)::jsonb;
        IF jsonb_array_length(elements) > 32 THEN
            CONTINUE WHEN (SELECT count(DISTINCT own) = count(*) FROM jsonb_array_elements(elements) AS own);
            RETURN false;
        END IF;
        seen := '{}';
        FOR j IN 0 .. jsonb_array_length(elements) - 1 LOOP
            IF elements -> j = ANY (seen) THEN
                RETURN false;
            END IF;
            seen := array_append(seen, elements -> j);
        END LOOP;
    END LOOP;
    RETURN true;
END
$$;
