-- What a module's reader gives for an object: JSON's null for an unknown version, and NULL for an unknown name.
CREATE OR REPLACE FUNCTION ${schema}items_read_stored(module text, version numeric, data jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
${modules}    RETURN NULL;
END
$$;

-- The entries of a list that are invalid at their stored versions, each with its first problem. Unknown names, versions
-- and keys pass. A value that is no list gives one row, without an entry.
CREATE OR REPLACE FUNCTION ${schema}items_invalid_entries(list jsonb) RETURNS TABLE (entry integer, module text, reason text)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1 AS $$
DECLARE
    stored jsonb;
    data jsonb;
    version numeric;
    reading jsonb;
BEGIN
    list := coalesce(nullif(list #> '{}', 'null'), '[]');
    IF jsonb_typeof(list) <> 'array' OR ${body_schema}items_is_too_deep(list) THEN
        reason := 'expected a list of entries, at most 100 levels deep';
        RETURN NEXT;
        RETURN;
    END IF;
    FOR i IN 0 .. jsonb_array_length(list) - 1 LOOP
        stored := list -> i;
        entry := i;
        module := ${body_schema}items_entry_name(stored);
        data := ${body_schema}items_only(${body_schema}items_member(stored, 'Data'), 'object');
        version := ${body_schema}items_integer(to_jsonb(${body_schema}items_entry_version(stored)), 1, 4294967295);
        reading := ${body_schema}items_read_stored(${body_schema}items_fold(module), version, coalesce(data - 'schemaVersion', '{}'));
        reason := CASE
            WHEN module IS NULL THEN 'StructName: expected a string'
            WHEN reading IS NULL THEN NULL
            WHEN data IS NULL THEN 'Data: expected an object'
            WHEN version IS NULL THEN 'schemaVersion: expected a positive integer'
            ELSE ${body_schema}items_data_problem(reading)
        END;
        IF reason IS NOT NULL THEN
            RETURN NEXT;
        END IF;
    END LOOP;
END
$$;
