-- The step `convert`, for times, names and tags. Each function gives NULL if the value does not convert. `unit` is in
-- nanoseconds, and an instant counts from 1970.

CREATE OR REPLACE FUNCTION ${schema}items_to_time(value jsonb, kind text, unit numeric, rounding text) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    resolution integer := CASE kind WHEN 'timespan' THEN 100 ELSE 1 END;
    steps numeric := nullif(${body_schema}items_scale(value, unit, resolution, rounding), 'null')::numeric;
    seconds numeric := steps * resolution * 0.000000001;
    whole numeric := floor(CASE kind WHEN 'timespan' THEN abs(seconds) ELSE seconds END);
BEGIN
    IF value = 'null' THEN
        RETURN value;
    ELSIF steps <> trunc(steps) THEN
        RETURN NULL;
    ELSIF kind = 'duration' AND whole BETWEEN 0 AND 606399909939 THEN
        RETURN to_jsonb(${body_schema}items_canonical_duration('PT' || seconds::text || 'S'));
    ELSIF kind = 'timespan' AND whole < 864000000000 THEN
        RETURN to_jsonb(concat(
            CASE WHEN seconds < 0 THEN '-' ELSE '+' END, lpad(div(whole, 86400)::text, 8, '0'),
            to_char(make_interval(secs => mod(whole, 86400)::float8), '"."HH24:MI:SS"."'),
            lpad(trunc((abs(seconds) - whole) * 1000000000)::text, 9, '0')
        ));
    ELSIF kind = 'instant' AND whole BETWEEN -62135596800 AND 253402300799 THEN
        RETURN to_jsonb(concat(
            to_char(
                timestamp '1970-01-01' + make_interval(days => div(whole, 86400)::integer, secs => mod(whole, 86400)::float8),
                'YYYY-MM-DD"T"HH24:MI:SS'
            ),
            ltrim(trim_scale(seconds - whole)::text, '0'), 'Z'
        ));
    END IF;
    RETURN NULL;
END
$$;

-- The count of a time of any kind. With `low` and `high` it must be an integer between them.
CREATE OR REPLACE FUNCTION ${schema}items_to_count(value jsonb, unit numeric, rounding text, low numeric, high numeric) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    word text := ${body_schema}items_text(value);
    -- PostgreSQL's own types end at the microsecond, so they get only the whole seconds.
    fraction numeric := coalesce('0' || substring(word FROM ':[0-9][0-9]([.][0-9]{1,9})'), '0')::numeric;
    seconds numeric;
    count jsonb;
BEGIN
    IF value = 'null' THEN
        RETURN value;
    ELSIF ${body_schema}items_duration(value) IS NOT NULL THEN
        seconds := ${body_schema}items_seconds(word);
    ELSIF ${body_schema}items_timespan(value) IS NOT NULL THEN
        seconds := (left(word, 1) || '1')::integer * (
            substr(word, 2, 8)::numeric * 86400 + substr(word, 11, 2)::integer * 3600
                + substr(word, 14, 2)::integer * 60 + substr(word, 17, 2)::integer + fraction
        );
    ELSIF ${body_schema}items_instant(value) IS NOT NULL THEN
        word := regexp_replace(word, '(:[0-9][0-9])[.][0-9]+', E'\\1');
        seconds := extract(epoch FROM ${body_schema}items_instant(to_jsonb(word))) + fraction;
    END IF;
    count := ${body_schema}items_scale(to_jsonb(seconds * 1000000000), 1, unit, rounding);
    RETURN CASE WHEN low IS NULL THEN count ELSE to_jsonb(${body_schema}items_integer(count, low, high)) END;
END
$$;

-- A name, a tag or a gameplay tag, from any of the three.
CREATE OR REPLACE FUNCTION ${schema}items_to_tag(value jsonb, kind text) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    word text := ${body_schema}items_text(CASE jsonb_typeof(value)
        WHEN 'object' THEN value -> ${body_schema}items_key_in_any_case(value, 'tagName')
        ELSE value
    END);
    exported text := CASE
        WHEN ${body_schema}items_fold(word) = '(tagname="")' THEN 'None'
        ELSE substring(word COLLATE "C" FROM '^[(][Tt][Aa][Gg][Nn][Aa][Mm][Ee]="([^"]+)"[)]$')
    END;
    tag text := coalesce(
        ${body_schema}items_matching(to_jsonb(word), ${Tag}),
        ${body_schema}items_matching(to_jsonb(exported), ${Tag})
    );
BEGIN
    RETURN CASE
        WHEN value = 'null' THEN value
        WHEN kind = 'name' THEN to_jsonb(coalesce(tag, nullif(word, '')))
        WHEN kind = 'tag' OR tag IS NULL THEN to_jsonb(tag)
        ELSE jsonb_build_object('tagName', tag)
    END;
END
$$;
