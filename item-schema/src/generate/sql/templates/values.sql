-- Validates a value against its shape, in every spelling that the game loads. It gives two forms of the value: its
-- canonical spelling, and its meaning, which is equal for two values exactly when they load as equal. The meaning has
-- defaults filled in, unknown keys left out, tags in lower case and sets sorted. With `for_rules`, each time becomes a
-- count of microseconds, and floats are not respelled.

-- An integer that sorts as the number does. The bits of a positive double increase with its value.
CREATE OR REPLACE FUNCTION ${schema}items_rank(number float8) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT to_jsonb(sign(number)::bigint * ('x' || encode(float8send(abs(number)), 'hex'))::bit(64)::bigint)
$$;

-- A float in the fewest digits that give it. A cast would depend on `extra_float_digits`.
CREATE OR REPLACE FUNCTION ${schema}items_shortest(number float8, is_single boolean) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    digits jsonb;
BEGIN
    FOR places IN (CASE WHEN abs(number) < 1e-37 THEN 0 WHEN is_single THEN 5 ELSE 14 END) .. 16 LOOP
        digits := to_jsonb(trim_scale(to_char(number, '9.' || repeat('9', places) || 'EEEE')::numeric));
        EXIT WHEN number = CASE
            WHEN is_single THEN ${body_schema}items_real(digits, '-Infinity', 'Infinity')
            ELSE ${body_schema}items_double(digits, '-Infinity', 'Infinity')
        END;
    END LOOP;
    RETURN digits;
END
$$;

-- Reads a number. `canonical` and `meaning` are NULL for a value that does not fit.
CREATE OR REPLACE FUNCTION ${schema}items_read_number(shape jsonb, value jsonb, for_rules boolean, OUT canonical jsonb, OUT meaning jsonb)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    kind text := shape ->> 'kind';
    low numeric := shape -> 'min';
    high numeric := shape -> 'max';
    nearest float8;
    whole numeric;
BEGIN
    IF kind IN ('single', 'double') THEN
        IF kind = 'single' THEN
            nearest := ${body_schema}items_real(value, low::real, high::real);
        ELSE
            nearest := ${body_schema}items_double(value, low::float8, high::float8);
        END IF;
        canonical := CASE WHEN for_rules THEN value ELSE ${body_schema}items_shortest(nearest, kind = 'single') END;
        meaning := ${body_schema}items_rank(nearest);
        RETURN;
    ELSIF kind = 'decimal' THEN
        -- A decimal is read as its nearest double. The bounds in its shape are in millionths.
        nearest := ${body_schema}items_double(value, -1e9, 1e9);
        whole := round(nearest * 1e6)::bigint;
        whole := CASE WHEN whole::float8 / 1e6 = nearest AND whole BETWEEN low AND high THEN whole END;
    ELSE
        whole := ${body_schema}items_integer(value, low, high);
    END IF;
    IF whole IS NULL OR to_jsonb(whole) = shape -> 'except' OR NOT shape -> 'among' @> to_jsonb(whole)
        OR mod(whole, (shape -> 'step')::numeric) <> 0
    THEN
        RETURN;
    END IF;
    canonical := to_jsonb(CASE kind WHEN 'decimal' THEN trim_scale(whole * 0.000001) ELSE whole END);
    meaning := coalesce(${body_schema}items_rank(nearest), canonical);
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_has_size(shape jsonb, size bigint) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT (size < (shape -> 'min')::numeric OR size > (shape -> 'max')::numeric) IS NOT TRUE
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

CREATE OR REPLACE FUNCTION ${schema}items_read_string(shape jsonb, word text, for_rules boolean, OUT canonical jsonb, OUT meaning jsonb)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    native text := shape ->> 'native';
    rewrite jsonb;
BEGIN
    IF NOT ${body_schema}items_has_size(shape, length(word)) OR shape -> 'hasEnd' = 'true' AND right(word, 1) = chr(10) THEN
        RETURN;
    ELSIF NOT ${body_schema}items_matches(word, shape ->> 'pattern') THEN
        rewrite := (SELECT own FROM jsonb_array_elements(shape -> 'rewrites') AS own WHERE word COLLATE "C" ~ (own ->> 0) LIMIT 1);
        IF rewrite IS NULL THEN
            RETURN;
        END IF;
        word := CASE rewrite ->> 1
            WHEN E'\\Y' THEN (
                SELECT concat('P', 365 * parts[1]::integer + coalesce(parts[2]::integer, 0), 'D', parts[3])
                FROM regexp_match(word COLLATE "C", rewrite ->> 0) AS parts
            )
            ELSE regexp_replace(word COLLATE "C", rewrite ->> 0, replace(rewrite ->> 1, E'\\U', ''))
        END;
        word := CASE WHEN starts_with(rewrite ->> 1, E'\\U') THEN upper(word COLLATE "C") ELSE word END;
        word := ${body_schema}items_matching(to_jsonb(word), shape ->> 'pattern');
    END IF;
    canonical := to_jsonb(CASE native
        WHEN 'Uuid' THEN ${body_schema}items_fold(word)
        WHEN 'Instant' THEN ${body_schema}items_canonical_instant(word)
        WHEN 'Duration' THEN ${body_schema}items_canonical_duration(word)
        ELSE word
    END);
    meaning := CASE
        WHEN native = 'Tag' THEN to_jsonb(${body_schema}items_fold(word))
        WHEN NOT for_rules THEN canonical
        WHEN native = 'Instant' THEN to_jsonb(extract(epoch FROM ${body_schema}items_instant(canonical)) * 1000000)
        WHEN native = 'Duration' THEN to_jsonb(extract(epoch FROM ${body_schema}items_duration(canonical)) * 1000000)
        WHEN native = 'Timespan' THEN to_jsonb(extract(epoch FROM ${body_schema}items_timespan(canonical)) * 1000000)
        ELSE canonical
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

-- Reads any value. If it does not fit, `problem` is a path and what is expected there, and `meaning` is NULL. The
-- function recurses only once for each level of the value, which keeps it within the server's stack.
CREATE OR REPLACE FUNCTION ${schema}items_read(
    types jsonb, shape jsonb, value jsonb, for_rules boolean,
    OUT canonical jsonb, OUT meaning jsonb, OUT unknown_keys integer, OUT problem text
)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    kind text;
    name text;
    spelled text;
    field jsonb;
    scalar record;
    part record;
    names text[] := '{}';
    canonical_names text[] := '{}';
    canonicals jsonb[] := '{}';
    meanings jsonb[] := '{}';
    canonical_fields jsonb := '{}';
    meant_fields jsonb := '{}';
BEGIN
    unknown_keys := 0;
    LOOP
        kind := shape ->> 'kind';
        IF kind = 'option' AND value = 'null' THEN
            canonical := value;
            meaning := value;
            RETURN;
        END IF;
        field := CASE kind
            WHEN 'named' THEN types -> (shape ->> 'name')
            WHEN 'option' THEN shape -> 'of'
            WHEN 'union' THEN shape -> 'data' -> ${body_schema}items_read_variant(shape, ${body_schema}items_member(value, shape ->> 'tag'))
        END;
        EXIT WHEN field IS NULL;
        shape := field;
    END LOOP;

    IF kind = 'foreign' THEN
        CASE ${body_schema}items_allows(types, shape -> 'schema', value, 0)
        WHEN true THEN
            meaning := value;
        WHEN false THEN
            NULL;
        ELSE
            -- Rules may read a value that SQL cannot validate, but a migration must not stamp a version on it.
            IF NOT for_rules THEN
                problem := ': SQL cannot tell whether its schema allows this value';
                RETURN;
            END IF;
            meaning := value;
        END CASE;
        canonical := value;
    ELSIF kind = 'boolean' THEN
        canonical := ${body_schema}items_only(value, 'boolean');
        meaning := canonical;
    ELSIF kind IN ('integer', 'decimal', 'single', 'double') THEN
        scalar := ${body_schema}items_read_number(shape, value, for_rules);
        canonical := scalar.canonical;
        meaning := scalar.meaning;
    ELSIF kind = 'string' THEN
        scalar := ${body_schema}items_read_string(shape, ${body_schema}items_text(value), for_rules);
        canonical := scalar.canonical;
        meaning := scalar.meaning;
    ELSIF kind = 'enum' AND jsonb_typeof(value) <> 'object' THEN
        name := ${body_schema}items_read_variant(shape, value);
        canonical := CASE WHEN NOT shape -> 'data' ? name THEN to_jsonb(name) END;
        meaning := canonical;
    ELSIF kind IN ('list', 'set') AND jsonb_typeof(value) = 'array' THEN
        IF ${body_schema}items_has_size(shape, jsonb_array_length(value)) THEN
            FOR i IN 0 .. jsonb_array_length(value) - 1 LOOP
                part := ${body_schema}items_read(types, coalesce(shape -> 'of', shape -> 'positions' -> i), value -> i, for_rules);
                IF part.problem IS NOT NULL THEN
                    problem := format('[%s]%s', i, part.problem);
                    RETURN;
                END IF;
                canonicals := array_append(canonicals, part.canonical);
                meanings := array_append(meanings, part.meaning);
                unknown_keys := unknown_keys + part.unknown_keys;
            END LOOP;
            IF kind = 'set' AND cardinality(meanings) > 1 THEN
                canonicals := ARRAY(
                    SELECT own FROM unnest(canonicals, meanings) AS element (own, meant)
                    ORDER BY
                        CASE shape ->> 'order' WHEN 'number' THEN (own #>> '{}')::numeric END,
                        CASE shape ->> 'order' WHEN 'text' THEN coalesce(meant ->> 'tagName', meant #>> '{}') ELSE own::text END COLLATE "C"
                );
                meanings := ARRAY(SELECT DISTINCT meant FROM unnest(meanings) AS meant ORDER BY meant);
                IF cardinality(meanings) < cardinality(canonicals) THEN
                    problem := ': expected no repeats in a set';
                    RETURN;
                END IF;
            END IF;
            canonical := to_jsonb(canonicals);
            meaning := to_jsonb(meanings);
        END IF;
    ELSIF kind = 'struct' AND jsonb_typeof(value) = 'object' THEN
        FOR i IN 0 .. jsonb_array_length(shape -> 'fields') - 1 LOOP
            names := array_append(names, shape -> 'fields' -> i ->> 'key');
        END LOOP;
        canonical := value - names;
        FOR i IN 1 .. cardinality(names) LOOP
            field := shape -> 'fields' -> (i - 1);
            spelled := names[i];
            IF canonical <> '{}' THEN
                SELECT CASE count(*) WHEN 0 THEN names[i] WHEN 1 THEN min(own) END INTO spelled
                FROM jsonb_object_keys(value) AS own WHERE ${body_schema}items_fold(own) = ${body_schema}items_fold(names[i]);
                canonical := canonical - spelled;
            END IF;
            IF spelled IS NULL THEN
                problem := format('.%s: expected one spelling of the key', names[i]);
                RETURN;
            ELSIF NOT value ? spelled AND NOT field ? 'default' THEN
                IF NOT field ? 'omitted' THEN
                    problem := format('.%s: expected this key', names[i]);
                    RETURN;
                END IF;
                meant_fields := jsonb_set(meant_fields, ARRAY[names[i]], 'null');
                CONTINUE;
            END IF;
            part := ${body_schema}items_read(types, field -> 'shape', coalesce(value -> spelled, field -> 'default'), for_rules);
            IF part.problem IS NOT NULL THEN
                problem := format('.%s%s', names[i], part.problem);
                RETURN;
            ELSIF value ? spelled THEN
                canonical_fields := jsonb_set(canonical_fields, ARRAY[names[i]], part.canonical);
                unknown_keys := unknown_keys + part.unknown_keys;
            END IF;
            meant_fields := jsonb_set(meant_fields, ARRAY[names[i]], part.meaning);
        END LOOP;
        IF canonical <> '{}' THEN
            unknown_keys := unknown_keys + (SELECT count(*) FROM jsonb_object_keys(canonical));
        END IF;
        canonical := canonical || canonical_fields;
        meaning := meant_fields;
    ELSIF kind IN ('map', 'enum') AND jsonb_typeof(value) = 'object' THEN
        FOREACH spelled IN ARRAY ARRAY(SELECT jsonb_object_keys(value)) LOOP
            IF kind = 'map' THEN
                part := ${body_schema}items_read(types, shape -> 'key', to_jsonb(spelled), for_rules);
                IF part.problem IS NOT NULL THEN
                    problem := format('.%s%s, as its key', spelled, part.problem);
                    RETURN;
                END IF;
                name := part.canonical #>> '{}';
                names := array_append(names, part.meaning #>> '{}');
            ELSE
                name := ${body_schema}items_read_variant(shape, to_jsonb(spelled));
                IF shape -> 'data' -> name IS NULL OR value - spelled <> '{}' THEN
                    problem := ': expected ' || (shape ->> 'expected');
                    RETURN;
                END IF;
                names := ARRAY[name];
            END IF;
            part := ${body_schema}items_read(types, coalesce(shape -> 'of', shape -> 'data' -> name), value -> spelled, for_rules);
            IF part.problem IS NOT NULL THEN
                problem := format('.%s%s', name, part.problem);
                RETURN;
            END IF;
            canonical_names := array_append(canonical_names, name);
            canonicals := array_append(canonicals, part.canonical);
            meanings := array_append(meanings, part.meaning);
            unknown_keys := unknown_keys + part.unknown_keys;
        END LOOP;
        IF (SELECT count(DISTINCT own) FROM unnest(names) AS own) < cardinality(names) THEN
            problem := ': expected one spelling of each key';
            RETURN;
        ELSIF ${body_schema}items_has_size(shape, cardinality(names)) AND (kind = 'map' OR value <> '{}') THEN
            canonical := ${body_schema}items_object(canonical_names, canonicals);
            meaning := ${body_schema}items_object(names, meanings);
        END IF;
    END IF;
    problem := CASE WHEN meaning IS NULL THEN ': expected ' || (shape ->> 'expected') END;
END
$$;

-- As `items_read`, for the `Data` of an entry without its version.
CREATE OR REPLACE FUNCTION ${schema}items_read_data(
    layout jsonb, data jsonb, for_rules boolean,
    OUT canonical jsonb, OUT meaning jsonb, OUT unknown_keys integer, OUT problem text
)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT canonical, meaning, unknown_keys, ltrim(problem, '.: ')
    FROM ${body_schema}items_read(layout -> 'types', layout -> 'root', data, for_rules)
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
