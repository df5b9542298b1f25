-- A module as rules see it. Defaults are filled in and unknown keys left out, tags are in lower case and
-- sets sorted, and whatever has an order is an integer with that order. These functions take every
-- spelling that the game loads, and give NULL for what it does not.

-- The bits of a positive double count up with its value.
CREATE OR REPLACE FUNCTION ${schema}items_rule_rank(number float8) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT to_jsonb(sign(number)::bigint * ('x' || encode(float8send(abs(number)), 'hex'))::bit(64)::bigint)
$$;

CREATE OR REPLACE FUNCTION ${schema}items_rule_number(shape jsonb, value jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    low numeric := shape -> 'min';
    high numeric := shape -> 'max';
    nearest float8;
    whole numeric;
BEGIN
    CASE shape ->> 'kind'
    WHEN 'single' THEN
        RETURN ${body_schema}items_rule_rank(${body_schema}items_real(value, low::real, high::real));
    WHEN 'double' THEN
        RETURN ${body_schema}items_rule_rank(${body_schema}items_double(value, low::float8, high::float8));
    WHEN 'decimal' THEN
        -- Its nearest double counts, and its shape is in millionths.
        nearest := ${body_schema}items_double(value, -1e9, 1e9);
        whole := round(nearest * 1e6)::bigint;
        whole := CASE WHEN whole::float8 / 1e6 = nearest AND whole BETWEEN low AND high THEN whole END;
    ELSE
        whole := ${body_schema}items_integer(value, low, high);
    END CASE;
    RETURN CASE
        WHEN whole IS NULL OR to_jsonb(whole) = shape -> 'except' OR NOT shape -> 'among' @> to_jsonb(whole) THEN NULL
        WHEN mod(whole, (shape -> 'step')::numeric) <> 0 THEN NULL
        ELSE coalesce(${body_schema}items_rule_rank(nearest), to_jsonb(whole))
    END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_rule_fits(shape jsonb, size bigint) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT (size < (shape -> 'min')::numeric OR size > (shape -> 'max')::numeric) IS NOT TRUE
$$;

CREATE OR REPLACE FUNCTION ${schema}items_rule_string(shape jsonb, word text) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    rewrite jsonb;
BEGIN
    IF word COLLATE "C" !~ (shape ->> 'pattern') THEN
        rewrite := (SELECT own FROM jsonb_array_elements(shape -> 'rewrites') AS own WHERE word COLLATE "C" ~ (own ->> 0) LIMIT 1);
        word := regexp_replace(word COLLATE "C", rewrite ->> 0, replace(rewrite ->> 1, E'\\U', ''));
        word := CASE WHEN starts_with(rewrite ->> 1, E'\\U') THEN upper(word COLLATE "C") ELSE word END;
        word := ${body_schema}items_matching(to_jsonb(word), shape ->> 'pattern');
    END IF;
    IF NOT ${body_schema}items_rule_fits(shape, length(word)) OR shape -> 'hasEnd' = 'true' AND right(word, 1) = chr(10) THEN
        RETURN NULL;
    END IF;
    RETURN CASE shape ->> 'native'
        WHEN 'Tag' THEN to_jsonb(${body_schema}items_fold(word))
        WHEN 'Uuid' THEN to_jsonb(${body_schema}items_fold(word))
        WHEN 'Instant' THEN to_jsonb(extract(epoch FROM ${body_schema}items_instant(to_jsonb(word))) * 1000000)
        WHEN 'Duration' THEN to_jsonb(extract(epoch FROM ${body_schema}items_duration(to_jsonb(word))) * 1000000)
        WHEN 'Timespan' THEN to_jsonb(extract(epoch FROM ${body_schema}items_timespan(to_jsonb(word))) * 1000000)
        ELSE to_jsonb(word)
    END;
END
$$;

CREATE OR REPLACE FUNCTION ${schema}items_rule_variant(shape jsonb, value jsonb) RETURNS text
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

-- It calls itself once for each level of the value, which keeps it within the server's stack.
CREATE OR REPLACE FUNCTION ${schema}items_rule_value(types jsonb, shape jsonb, value jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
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
            ELSE shape -> 'data' -> ${body_schema}items_rule_variant(shape, ${body_schema}items_member(value, shape ->> 'tag'))
        END;
    END LOOP;

    IF kind = 'boolean' THEN
        RETURN ${body_schema}items_only(value, 'boolean');
    ELSIF kind IN ('integer', 'decimal', 'single', 'double') THEN
        RETURN ${body_schema}items_rule_number(shape, value);
    ELSIF kind = 'string' THEN
        RETURN ${body_schema}items_rule_string(shape, ${body_schema}items_text(value));
    ELSIF kind = 'enum' AND jsonb_typeof(value) <> 'object' THEN
        name := ${body_schema}items_rule_variant(shape, value);
        RETURN CASE WHEN NOT shape -> 'data' ? name THEN to_jsonb(name) END;
    ELSIF kind IN ('list', 'set') AND jsonb_typeof(value) = 'array' THEN
        FOR i IN 0 .. jsonb_array_length(value) - 1 LOOP
            parts := array_append(parts, ${body_schema}items_rule_value(types, coalesce(shape -> 'of', shape -> 'positions' -> i), value -> i));
        END LOOP;
        IF kind = 'set' THEN
            parts := ARRAY(SELECT DISTINCT own FROM unnest(parts) AS own ORDER BY own);
        END IF;
        RETURN CASE
            WHEN cardinality(array_remove(parts, NULL)) = jsonb_array_length(value) AND ${body_schema}items_rule_fits(shape, cardinality(parts))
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
            name := ${body_schema}items_key(value, names[i], names);
            part := coalesce(value -> name, field -> 'default');
            parts := array_append(parts, CASE
                WHEN name IS NULL THEN NULL
                WHEN part IS NULL THEN field -> 'omitted'
                ELSE ${body_schema}items_rule_value(types, field -> 'shape', part)
            END);
        END LOOP;
    ELSE
        FOREACH name IN ARRAY ARRAY(SELECT jsonb_object_keys(value)) LOOP
            part := value -> name;
            name := CASE kind
                WHEN 'map' THEN ${body_schema}items_rule_value(types, shape -> 'key', to_jsonb(name)) #>> '{}'
                ELSE ${body_schema}items_rule_variant(shape, to_jsonb(name))
            END;
            names := array_append(names, name);
            parts := array_append(parts, ${body_schema}items_rule_value(types, coalesce(shape -> 'of', shape -> 'data' -> name), part));
        END LOOP;
        IF (SELECT count(DISTINCT own) FROM unnest(names) AS own) < cardinality(names)
            OR NOT ${body_schema}items_rule_fits(shape, cardinality(names))
            OR kind = 'enum' AND cardinality(names) <> 1
        THEN
            RETURN NULL;
        END IF;
    END IF;
    IF array_position(parts, NULL) IS NOT NULL THEN
        RETURN NULL;
    END IF;
    RETURN ${body_schema}items_object(names, parts);
END
$$;

-- JSON's null if the list lacks the module, and NULL if its entry cannot be read. `givers` has, for each
-- name of a module from which it is split, the last version that still has it inside.
CREATE OR REPLACE FUNCTION ${schema}items_rule_module(list jsonb, module text, givers jsonb, layout jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    data jsonb := ${body_schema}items_current_data(list, module);
BEGIN
    IF data IS NOT NULL THEN
        RETURN ${body_schema}items_rule_value(layout -> 'types', layout -> 'root', ${body_schema}items_only(data, 'object') - 'schemaVersion');
    ELSIF givers = '{}' THEN
        RETURN 'null';
    END IF;
    RETURN CASE WHEN NOT EXISTS (
        SELECT FROM jsonb_array_elements(coalesce(${body_schema}items_upgraded(list, '{}'), list)) AS entry
        WHERE coalesce(${body_schema}items_entry_version(entry), 1) <= (givers -> ${body_schema}items_fold(${body_schema}items_entry_name(entry)))::numeric
    ) THEN jsonb 'null' END;
END
$$;
