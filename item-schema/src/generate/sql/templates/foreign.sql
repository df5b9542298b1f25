-- Whether the draft-07 schema of a foreign or raw type allows a value. NULL if that depends on what
-- SQL cannot tell: a keyword that is not known here, a pattern that is not portable, or a deep value.
-- A `$ref` is the name of one of `types`, and `patternProperties` is a list of patterns with schemas.
CREATE OR REPLACE FUNCTION ${schema}items_allows(types jsonb, schema jsonb, value jsonb, depth integer) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    kind text := jsonb_typeof(value);
    number numeric := ${body_schema}items_only(value, 'number');
    word text := ${body_schema}items_text(value);
    names text[] := CASE kind WHEN 'object' THEN ARRAY(SELECT jsonb_object_keys(value)) ELSE '{}' END;
    size integer := CASE kind WHEN 'array' THEN jsonb_array_length(value) END;
    allows boolean := true;
    passes boolean;
    is_listed boolean;
    keyword text;
    name text;
    rule jsonb;
    passed integer;
BEGIN
    IF jsonb_typeof(schema) IS DISTINCT FROM 'object' THEN
        RETURN schema IS DISTINCT FROM 'false';
    ELSIF depth > 256 THEN
        RETURN NULL;
    END IF;
    depth := depth + 1;
    IF schema ? '$ref' THEN
        rule := types -> (schema ->> '$ref');
        RETURN CASE WHEN rule IS NOT NULL THEN ${body_schema}items_allows(types, rule, value, depth) END;
    END IF;

    FOREACH keyword IN ARRAY ARRAY(SELECT jsonb_object_keys(schema)) LOOP
        rule := schema -> keyword;
        passes := CASE
            WHEN keyword IN ('format', 'contentEncoding', 'contentMediaType') THEN nullif(word IS NULL, false)
            WHEN keyword = 'type' THEN rule ? kind OR rule ? 'integer' AND (number = trunc(number)) IS TRUE
            WHEN keyword = 'const' THEN rule = value
            WHEN kind = 'number' THEN CASE keyword
                WHEN 'minimum' THEN value >= rule
                WHEN 'maximum' THEN value <= rule
                WHEN 'exclusiveMinimum' THEN value > rule
                WHEN 'exclusiveMaximum' THEN value < rule
                WHEN 'multipleOf' THEN mod(number, nullif(rule::numeric, 0)) = 0
                ELSE true
            END
            WHEN kind = 'string' THEN CASE keyword
                WHEN 'minLength' THEN length(word) >= rule::numeric
                WHEN 'maxLength' THEN length(word) <= rule::numeric
                WHEN 'pattern' THEN ${body_schema}items_matches(word, rule #>> '{}')
                ELSE true
            END
            WHEN kind = 'array' THEN CASE keyword
                WHEN 'minItems' THEN size >= rule::numeric
                WHEN 'maxItems' THEN size <= rule::numeric
                ELSE true
            END
            WHEN kind = 'object' THEN CASE keyword
                WHEN 'minProperties' THEN cardinality(names) >= rule::numeric
                WHEN 'maxProperties' THEN cardinality(names) <= rule::numeric
                WHEN 'required' THEN rule <@ to_jsonb(names)
                ELSE true
            END
            ELSE true
        END;
        IF keyword = 'enum' THEN
            passes := value = ANY (ARRAY(SELECT jsonb_array_elements(rule)));
        ELSIF kind = 'array' AND keyword = 'uniqueItems' AND rule = 'true' THEN
            passes := size = (SELECT count(DISTINCT own) FROM jsonb_array_elements(value) AS element (own));
        ELSIF keyword = 'not' THEN
            passes := NOT ${body_schema}items_allows(types, rule, value, depth);
        ELSIF keyword = 'if' THEN
            passes := ${body_schema}items_allows(types, rule, value, depth);
            IF passes IS NOT NULL THEN
                passes := ${body_schema}items_allows(types, schema -> CASE WHEN passes THEN 'then' ELSE 'else' END, value, depth);
            END IF;
        ELSIF keyword IN ('allOf', 'anyOf', 'oneOf') THEN
            passes := keyword = 'allOf';
            passed := 0;
            FOR i IN 0 .. jsonb_array_length(rule) - 1 LOOP
                CASE keyword
                WHEN 'allOf' THEN
                    passes := passes AND ${body_schema}items_allows(types, rule -> i, value, depth);
                WHEN 'anyOf' THEN
                    passes := passes OR ${body_schema}items_allows(types, rule -> i, value, depth);
                ELSE
                    passed := passed + ${body_schema}items_allows(types, rule -> i, value, depth)::integer;
                    passes := passed = 1;
                END CASE;
            END LOOP;
        ELSIF kind = 'array' AND keyword = 'contains' THEN
            passes := false;
            FOR i IN 0 .. size - 1 LOOP
                passes := passes OR ${body_schema}items_allows(types, rule, value -> i, depth);
            END LOOP;
        ELSIF kind = 'array' AND keyword = 'items' THEN
            FOR i IN 0 .. size - 1 LOOP
                passes := passes AND ${body_schema}items_allows(
                    types, CASE jsonb_typeof(rule) WHEN 'array' THEN coalesce(rule -> i, schema -> 'additionalItems') ELSE rule END, value -> i, depth
                );
            END LOOP;
        END IF;
        allows := allows AND passes;
        IF NOT allows THEN
            RETURN false;
        END IF;
    END LOOP;

    FOREACH name IN ARRAY names LOOP
        rule := schema -> 'properties' -> name;
        is_listed := rule IS NOT NULL;
        allows := allows AND ${body_schema}items_allows(types, rule, value -> name, depth);
        FOR i IN 0 .. coalesce(jsonb_array_length(schema -> 'patternProperties'), 0) - 1 LOOP
            rule := schema -> 'patternProperties' -> i;
            passes := ${body_schema}items_matches(name, rule ->> 0);
            is_listed := is_listed OR passes;
            allows := allows AND (NOT passes OR ${body_schema}items_allows(types, rule -> 1, value -> name, depth));
        END LOOP;
        allows := allows AND (is_listed OR ${body_schema}items_allows(types, schema -> 'additionalProperties', value -> name, depth));
        IF schema ?| ARRAY['propertyNames', 'dependencies'] THEN
            rule := schema -> 'dependencies' -> name;
            allows := allows AND ${body_schema}items_allows(types, schema -> 'propertyNames', to_jsonb(name), depth) AND CASE jsonb_typeof(rule)
                WHEN 'array' THEN rule <@ to_jsonb(names)
                ELSE ${body_schema}items_allows(types, rule, value, depth)
            END;
        END IF;
    END LOOP;
    RETURN allows;
END
$$;
