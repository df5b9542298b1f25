${heading}
CREATE OR REPLACE FUNCTION ${name}(data jsonb, version integer) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
${variables}BEGIN
${body}

    RETURN jsonb_set(data, '{schemaVersion}', version::text::jsonb);
END
$$;
COMMENT ON FUNCTION ${name} IS ${mark};

