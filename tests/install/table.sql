-- A table as docs/backend.md describes it: 1,000 relics at two versions and in two spellings, of which four are damaged.
CREATE TABLE persistence_items AS
SELECT handle, jsonb_build_array(jsonb_build_object(
    CASE WHEN handle % 7 = 0 THEN 'structName' ELSE 'StructName' END, 'Relic',
    CASE WHEN handle % 7 = 0 THEN 'data' ELSE 'Data' END, jsonb_build_object(
        'schemaVersion', 1 + handle % 2,
        CASE handle % 2 WHEN 0 THEN 'hp' ELSE 'health' END, CASE WHEN handle IN (100, 101) THEN '"full"' ELSE to_jsonb(handle % 100) END,
        'state', CASE WHEN handle IN (200, 201) THEN 'Seeled' WHEN handle % 3 = 0 THEN 'Sealed' ELSE 'Awakened' END,
        'foundAt', CASE WHEN handle % 7 = 0 THEN '2026.01.31-12.00.00' ELSE '2026-01-31T12:00:00Z' END
    )
)) AS state_modules
FROM generate_series(1, 1000) AS handle;
