${heading}
CREATE OR REPLACE FUNCTION ${name}(${parameters}) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
${variables}BEGIN
${body}
END
$$;
COMMENT ON FUNCTION ${name} IS ${own_mark};

