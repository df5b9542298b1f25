-- Spells valid values as the game writes them.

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

-- The canonical spelling of a valid value, and how many unknown keys it has. Those stay as they are. The function
-- recurses only once for each level of the value, which keeps it within the server's stack.
CREATE OR REPLACE FUNCTION ${schema}items_canonical(
    types jsonb, shape jsonb, value jsonb, OUT canonical jsonb, OUT unknown_keys integer
)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    kind text;
    inner_shape jsonb;
    spelled text;
    name text;
    part record;
    names text[] := '{}';
    parts jsonb[] := '{}';
BEGIN
    unknown_keys := 0;
    LOOP
        kind := shape ->> 'kind';
        inner_shape := CASE kind
            WHEN 'named' THEN types -> (shape ->> 'name')
            WHEN 'union' THEN shape -> 'data' -> ${body_schema}items_read_variant(shape, ${body_schema}items_member(value, shape ->> 'tag'))
        END;
        EXIT WHEN inner_shape IS NULL;
        shape := inner_shape;
    END LOOP;

    IF kind IN ('list', 'set') AND value <> 'null' THEN
        FOR i IN 0 .. jsonb_array_length(value) - 1 LOOP
            part := ${body_schema}items_canonical(types, coalesce(shape -> 'of', shape -> 'positions' -> i), value -> i);
            parts := array_append(parts, part.canonical);
            unknown_keys := unknown_keys + part.unknown_keys;
        END LOOP;
        IF kind = 'set' THEN
            parts := ARRAY(
                SELECT own FROM unnest(parts) AS own
                ORDER BY
                    CASE shape ->> 'order' WHEN 'number' THEN (own #>> '{}')::numeric END,
                    CASE shape ->> 'order'
                        WHEN 'tag' THEN ${body_schema}items_fold(coalesce(own ->> 'tagName', own #>> '{}'))
                        WHEN 'text' THEN own #>> '{}'
                        ELSE own::text
                    END COLLATE "C"
            );
        END IF;
        canonical := to_jsonb(parts);
    ELSIF kind IN ('struct', 'map', 'enum') AND jsonb_typeof(value) = 'object' THEN
        FOREACH spelled IN ARRAY ARRAY(SELECT jsonb_object_keys(value)) LOOP
            name := CASE kind
                WHEN 'struct' THEN shape -> 'keys' ->> ${body_schema}items_fold(spelled)
                WHEN 'map' THEN (${body_schema}items_canonical(types, shape -> 'key', to_jsonb(spelled))).canonical #>> '{}'
                ELSE ${body_schema}items_read_variant(shape, to_jsonb(spelled))
            END;
            part := ${body_schema}items_canonical(types, coalesce(shape -> 'of', shape -> 'data' -> name), value -> spelled);
            names := array_append(names, coalesce(name, spelled));
            parts := array_append(parts, part.canonical);
            unknown_keys := unknown_keys + part.unknown_keys + (name IS NULL)::integer;
        END LOOP;
        canonical := ${body_schema}items_object(names, parts);
    ELSE
        canonical := CASE
            WHEN value = 'null' THEN value
            WHEN kind = 'integer' THEN to_jsonb(${body_schema}items_integer(value, '-Infinity', 'Infinity'))
            WHEN kind = 'decimal' THEN to_jsonb(trim_scale(${body_schema}items_millionths(value)::numeric * 0.000001))
            WHEN kind = 'single' THEN ${body_schema}items_shortest(${body_schema}items_real(value, '-Infinity', 'Infinity'), true)
            WHEN kind = 'double' THEN ${body_schema}items_shortest(${body_schema}items_double(value, '-Infinity', 'Infinity'), false)
            WHEN kind = 'text' THEN ${body_schema}items_canonical_text(${body_schema}items_read_text(value, shape ->> 'name'), shape ->> 'native')
            WHEN kind = 'enum' THEN to_jsonb(${body_schema}items_read_variant(shape, value))
            ELSE value
        END;
    END IF;
END
$$;

-- The problem of an entry's `Data`, or else its two forms. `reading` is what its reader gave.
CREATE OR REPLACE FUNCTION ${schema}items_normalized(
    layout jsonb, data jsonb, reading jsonb,
    OUT canonical jsonb, OUT meaning jsonb, OUT unknown_keys integer, OUT problem text
)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    problem := ${body_schema}items_data_problem(reading);
    IF problem IS NULL THEN
        meaning := reading;
        SELECT * INTO canonical, unknown_keys FROM ${body_schema}items_canonical(layout -> 'types', layout -> 'root', data);
    END IF;
END
$$;
