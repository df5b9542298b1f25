--
-- PostgreSQL database dump
--

\restrict 6JTDSCSr61ayGb4QWZo3YBhKGYTyTU4APhW3ShnPucKRAsdmrhhg7mel1PFPxVz

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: persistence_accept(bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_accept(owner bigint) RETURNS void
    LANGUAGE plpgsql
    SET jit TO 'off'
    SET enable_seqscan TO 'off'
    AS $$
BEGIN
    -- The row's lock makes two calls take turns, so that no difference is added twice.
    INSERT INTO persistence_audited SELECT character_id FROM persistence_characters WHERE character_id = owner
    ON CONFLICT (character_id) DO UPDATE SET character_id = excluded.character_id;
    INSERT INTO persistence_balances AS own
    SELECT character_id, definition, stored - expected FROM persistence_totals
    WHERE character_id = owner AND stored <> expected ORDER BY definition
    ON CONFLICT (character_id, persistence_digest(definition)) DO UPDATE SET count = own.count + excluded.count;
END
$$;


--
-- Name: persistence_as_jsonb(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_as_jsonb(list text) RETURNS jsonb
    LANGUAGE plpgsql IMMUTABLE
    AS $$
DECLARE
    parsed jsonb;
BEGIN
    parsed := list::jsonb;
    RETURN CASE WHEN jsonb_typeof(parsed) = 'array' AND octet_length(parsed::text) <= 16777216 THEN parsed END;
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
    RETURN NULL;
END
$$;


--
-- Name: persistence_digest(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_digest(value text) RETURNS bytea
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT sha256(decode(replace(value, E'\\', E'\\\\'), 'escape'))
$$;


--
-- Name: persistence_first_free_handle(bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_first_free_handle(next_handle bigint) RETURNS bigint
    LANGUAGE sql
    AS $$
    SELECT greatest(next_handle, (extract(epoch FROM clock_timestamp()) * 100000000)::bigint)
$$;


--
-- Name: persistence_grant(text, bigint, jsonb, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_grant(key text, character_id bigint, goods jsonb, cause text DEFAULT 'Grant'::text) RETURNS boolean
    LANGUAGE plpgsql
    AS $_$
DECLARE
    one jsonb;
    whole jsonb := '[]';
BEGIN
    IF coalesce(key, '') = '' OR character_id IS NULL OR jsonb_typeof(goods) IS DISTINCT FROM 'array' OR goods = '[]' THEN
        RAISE 'a grant takes a key, a character, and a list such as [{"definition": "sword", "count": 2}]'
        USING ERRCODE = 'invalid_parameter_value';
    END IF;
    FOR one IN SELECT jsonb_array_elements(goods) LOOP
        IF jsonb_typeof(one) = 'object' THEN
            one := '{"count": 1, "numbers": {}, "tags": [], "stateModules": []}' || one;
        END IF;
        IF NOT coalesce(one @@ 'strict $.definition.type() == "string" && $.definition != "" && $.count.type() == "number"
                && $.count >= 1 && $.count <= 4294967295 && $.count.floor() == $.count && $.stateModules.type() == "array"
                && $.tags.type() == "array" && !exists($.tags[*] ? (@.type() != "string"))
                && $.numbers.type() == "object" && !exists($.numbers.* ? (@.type() != "number"))', false)
            OR one ->> 'definition' ~ E'[\\x01-\\x1f]'
            OR (SELECT count(*) FROM jsonb_object_keys(one)) <> 5
        THEN
            RAISE 'expected a "definition" and a whole "count" from 1, and besides those only "numbers", "tags" and "stateModules", found %', one
            USING ERRCODE = 'invalid_parameter_value';
        END IF;
        IF EXISTS (
            SELECT FROM (SELECT jsonb_array_elements_text(one -> 'tags') UNION ALL SELECT jsonb_object_keys(one -> 'numbers')) AS own (tag)
            WHERE tag !~ E'^[^\\x01-\\x20.,"'']+([.][^\\x01-\\x20.,"'']+)*$'
        ) THEN
            RAISE 'expected tags and names of numbers such as "A.B", with no empty segment, space, quote or comma, found %', one
            USING ERRCODE = 'invalid_parameter_value';
        END IF;
        IF EXISTS (
            SELECT FROM (SELECT 'tag', jsonb_array_elements_text(one -> 'tags') UNION ALL SELECT 'number', jsonb_object_keys(one -> 'numbers')) AS own (kind, tag)
            GROUP BY kind, lower(tag COLLATE "C") HAVING count(*) > 1
        ) THEN
            RAISE 'expected each tag and each name of a number once, in any case, found %', one USING ERRCODE = 'invalid_parameter_value';
        END IF;
        IF one @? 'strict $.numbers.* ? (@.abs() > 1.7976931348623157e308)' THEN
            RAISE 'expected numbers that a double can hold, found %', one USING ERRCODE = 'invalid_parameter_value';
        END IF;
        IF jsonb_array_length(one -> 'stateModules') > 1024 OR one @? 'strict $.stateModules[*] ? (@.type() != "object"
            || !exists(@.keyvalue() ? (@.key like_regex "^StructName$" flag "i" && @.value.type() == "string")))'
        THEN
            RAISE 'expected at most 1,024 "stateModules", each an object with a "StructName", found %', one
            USING ERRCODE = 'invalid_parameter_value';
        END IF;
        whole := whole || jsonb_set(one, '{count}', to_jsonb((one ->> 'count')::numeric::bigint));
    END LOOP;

    INSERT INTO persistence_deliveries (key, character_id, cause, goods)
    VALUES ('grant-' || key, character_id, cause, whole) ON CONFLICT DO NOTHING;
    IF FOUND THEN
        RETURN true;
    END IF;
    PERFORM FROM persistence_deliveries AS d
    WHERE d.key = 'grant-' || persistence_grant.key AND d.character_id = persistence_grant.character_id AND d.goods = whole;
    IF NOT FOUND THEN
        RAISE 'the key % was used for another grant', quote_literal(key) USING ERRCODE = 'IT005';
    END IF;
    RETURN false;
END
$_$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: persistence_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_history (
    handle bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    actor bigint,
    cause text,
    note text,
    from_owner bigint,
    from_definition text,
    from_count bigint,
    from_container bigint,
    from_transit boolean DEFAULT false NOT NULL,
    to_owner bigint,
    to_definition text,
    to_count bigint,
    to_transit boolean DEFAULT false NOT NULL,
    came_from bigint[] DEFAULT '{}'::bigint[] NOT NULL,
    went_into bigint[] DEFAULT '{}'::bigint[] NOT NULL,
    is_restored boolean DEFAULT false NOT NULL,
    before json,
    after json
);


--
-- Name: persistence_history_of(bigint, timestamp with time zone, timestamp with time zone); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_history_of(owner bigint, since timestamp with time zone, until timestamp with time zone) RETURNS SETOF public.persistence_history
    LANGUAGE sql STABLE
    AS $$
    SELECT * FROM persistence_history
    WHERE (from_owner = owner OR to_owner = owner AND to_owner IS DISTINCT FROM from_owner) AND at >= since AND at < until
    ORDER BY at, handle
$$;


--
-- Name: persistence_new_handle(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_new_handle() RETURNS bigint
    LANGUAGE sql
    AS $$
    UPDATE persistence_handles SET next_handle = persistence_first_free_handle(next_handle) + 1
    RETURNING next_handle - 1
$$;


--
-- Name: persistence_prune(timestamp with time zone); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_prune(before_time timestamp with time zone) RETURNS boolean
    LANGUAGE plpgsql
    SET jit TO 'off'
    AS $$
DECLARE
    until timestamptz;
BEGIN
    IF NOT pg_try_advisory_xact_lock('persistence_history'::regclass::oid::bigint) THEN
        RETURN false;
    END IF;
    until := least(before_time, (SELECT at + interval '1 microsecond' FROM persistence_history ORDER BY at OFFSET 5000 LIMIT 1));
    -- It is one statement, so that all of it sees the same rows.
    WITH balances AS (
        INSERT INTO persistence_balances AS own
        SELECT character_id, definition, sum(count) FROM persistence_movements WHERE at < until GROUP BY 1, 2 ORDER BY 1, 2
        ON CONFLICT (character_id, persistence_digest(definition)) DO UPDATE SET count = own.count + excluded.count
    ), flows AS (
        INSERT INTO persistence_pruned_flows AS own
        SELECT definition, cause, sum(greatest(count, 0)), sum(greatest(-count, 0)) FROM persistence_net_movements WHERE at < until GROUP BY 1, 2
        ON CONFLICT (persistence_digest(definition), persistence_digest(cause))
        DO UPDATE SET created = own.created + excluded.created, destroyed = own.destroyed + excluded.destroyed
    )
    DELETE FROM persistence_history WHERE at < until;

    -- A sender whose reply was lost sends again until it hears back.
    DELETE FROM persistence_deliveries WHERE key IN (
        SELECT key FROM persistence_deliveries
        WHERE arrived_at < least(before_time, now() - interval '30 days') AND NOT starts_with(key, 'grant-') LIMIT 5000);
    RETURN until < before_time OR FOUND;
END
$$;


--
-- Name: persistence_raise_revision(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_raise_revision() RETURNS trigger
    LANGUAGE plpgsql
    AS $_$
BEGIN
    -- The ticket is made of the transaction's number and time, so it raises each character once.
    EXECUTE format(
        'UPDATE %I.persistence_characters SET revision = revision + 1, ticket = $1 WHERE %s AND ticket <> $1',
        TG_TABLE_SCHEMA, CASE TG_OP WHEN 'TRUNCATE' THEN 'true' ELSE 'character_id = ANY ($2)' END)
    USING (txid_current() << 32) # (extract(epoch FROM now()) * 1000000)::bigint,
        CASE WHEN TG_LEVEL = 'ROW' THEN ARRAY[OLD.character_id, NEW.character_id] END;
    RETURN NULL;
END
$_$;


--
-- Name: persistence_record(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_record(outbox jsonb) RETURNS void
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    -- The balances follow a save that no records explain.
    adjusted jsonb := outbox -> 'adjusted';
    is_recorded boolean := (outbox ->> 'is_recorded')::boolean;
    given record;
    owner bigint;
BEGIN
    IF outbox -> 'history' <> '[]' THEN
        INSERT INTO persistence_history (handle, at, actor, cause, note, from_owner, from_definition, from_count, from_container,
            from_transit, to_owner, to_definition, to_count, to_transit, came_from, went_into, before, after)
        SELECT handle, at, actor, cause, note, from_owner, from_definition, from_count, from_container,
            from_transit, to_owner, to_definition, to_count, to_transit, came_from, went_into, before::json, after::json
        FROM jsonb_to_recordset(outbox -> 'history') AS h (
            handle bigint, at timestamptz, actor bigint, cause text, note text, from_owner bigint, from_definition text,
            from_count bigint, from_container bigint, from_transit boolean, to_owner bigint, to_definition text, to_count bigint,
            to_transit boolean, came_from bigint[], went_into bigint[], before text, after text)
        ON CONFLICT DO NOTHING;
    END IF;

    IF outbox -> 'sent' <> '[]' OR outbox -> 'arrived' <> '[]' THEN
        FOR given IN
            SELECT * FROM jsonb_to_recordset(outbox -> 'sent')
            AS d (key text, character_id bigint, sender bigint, cause text, goods jsonb, items jsonb)
        LOOP
            INSERT INTO persistence_deliveries (key, character_id, sender, cause, goods)
            VALUES (given.key, given.character_id, given.sender, given.cause, given.goods) ON CONFLICT DO NOTHING;
            CONTINUE WHEN NOT FOUND;
            WITH sent AS (
                INSERT INTO persistence_sent_items
                SELECT given.key, position, handle, definition, count, item::json
                FROM jsonb_to_recordset(given.items) AS i (position integer, handle bigint, definition text, count bigint, item text)
                RETURNING definition, count
            )
            SELECT adjusted || coalesce(jsonb_agg(jsonb_build_array(given.character_id, definition, count)), '[]') INTO adjusted
            FROM sent WHERE NOT is_recorded;
        END LOOP;

        WITH arrived AS (
            UPDATE persistence_deliveries SET arrived_at = clock_timestamp()
            WHERE key = ANY (ARRAY(SELECT jsonb_array_elements(outbox -> 'arrived') ->> 1)) AND arrived_at IS NULL
            RETURNING key, character_id
        ), gone AS (
            DELETE FROM persistence_sent_items AS i USING arrived WHERE i.key = arrived.key RETURNING character_id, definition, count
        )
        SELECT adjusted || coalesce(jsonb_agg(jsonb_build_array(character_id, definition, -count)), '[]') INTO adjusted
        FROM gone WHERE NOT is_recorded;

        -- The save must not keep a delivery that was cancelled, redirected or replaced after the server had read it.
        SELECT one ->> 0 INTO owner FROM jsonb_array_elements(outbox -> 'arrived') AS one
        WHERE NOT EXISTS (
            SELECT FROM persistence_deliveries
            WHERE key = one ->> 1 AND character_id = (one ->> 0)::bigint AND arrived_at IS NOT NULL
                AND persistence_digest(goods::text) = decode(outbox -> 'digests' ->> key, 'hex') OFFSET 0);
        IF FOUND THEN
            RAISE 'stale delivery' USING ERRCODE = 'IT001', DETAIL = owner;
        END IF;
    END IF;

    IF NOT is_recorded THEN
        INSERT INTO persistence_balances AS own
        SELECT (one ->> 0)::bigint, one ->> 1, sum((one ->> 2)::bigint) FROM jsonb_array_elements(adjusted) AS one
        WHERE EXISTS (SELECT FROM persistence_audited WHERE character_id = (one ->> 0)::bigint)
        GROUP BY 1, 2 ORDER BY 1, 2
        ON CONFLICT (character_id, persistence_digest(definition)) DO UPDATE SET count = own.count + excluded.count;
        RETURN;
    END IF;
    FOR owner IN
        SELECT id::bigint FROM jsonb_array_elements_text(outbox -> 'owners') AS id
        WHERE NOT EXISTS (SELECT FROM persistence_audited WHERE character_id = id::bigint)
    LOOP
        PERFORM persistence_accept(owner);
    END LOOP;
END
$$;


--
-- Name: persistence_restore(bigint, bigint, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_restore(item bigint, actor bigint, note text) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    last persistence_history;
    delivery text;
BEGIN
    SELECT * INTO last FROM persistence_history WHERE handle = item ORDER BY at DESC LIMIT 1;
    IF NOT FOUND THEN
        RAISE 'item %: the history has no record of it', item USING ERRCODE = 'IT006';
    END IF;
    -- Of two calls at once, the second finds the flag set.
    UPDATE persistence_history SET is_restored = true
    WHERE handle = item AND at = last.at AND to_count IS NULL AND went_into = '{}' AND from_owner IS NOT NULL AND NOT is_restored;
    IF NOT FOUND THEN
        RAISE 'item %: its last stored record does not destroy it: it still exists, was merged or dropped, or is restored already', item USING ERRCODE = 'IT006';
    ELSIF EXISTS (SELECT FROM persistence_holders WHERE handle = item) THEN
        RAISE 'item %: it is stored already', item USING ERRCODE = 'IT006';
    END IF;

    delivery := concat('restore-', item, '-', (extract(epoch FROM last.at) * 1000000)::bigint);
    INSERT INTO persistence_deliveries (key, character_id, sender, cause) VALUES (delivery, last.from_owner, actor, 'Restore');
    INSERT INTO persistence_sent_items VALUES (delivery, 0, item, last.from_definition, last.from_count, last.before);
    -- One level of bags at a time, without what has been restored by itself.
    LOOP
        WITH inside AS (
            UPDATE persistence_history AS h SET is_restored = true
            WHERE at = last.at AND to_count IS NULL AND went_into = '{}' AND NOT is_restored
                AND from_container IN (SELECT handle FROM persistence_sent_items WHERE key = delivery)
                AND NOT EXISTS (SELECT FROM persistence_history WHERE handle = h.handle AND at > h.at)
                AND NOT EXISTS (SELECT FROM persistence_holders WHERE handle = h.handle)
            RETURNING *
        )
        INSERT INTO persistence_sent_items
        SELECT delivery, (SELECT max(position) FROM persistence_sent_items WHERE key = delivery) + row_number() OVER (),
            handle, from_definition, from_count, before
        FROM inside;
        EXIT WHEN NOT FOUND;
    END LOOP;

    INSERT INTO persistence_history (handle, at, actor, cause, note, to_owner, to_definition, to_count, to_transit, after)
    SELECT handle, (SELECT greatest(clock_timestamp(), last.at + interval '1 microsecond')), actor, 'Restore', note,
        last.from_owner, definition, count, true, i.item
    FROM persistence_sent_items AS i WHERE key = delivery;
    RETURN last.from_owner;
END
$$;


--
-- Name: persistence_story(bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_story(item bigint) RETURNS SETOF public.persistence_history
    LANGUAGE sql STABLE
    SET jit TO 'off'
    AS $$
    WITH RECURSIVE stacks (handle, since, until, hops) AS (
        SELECT item, '-infinity'::timestamptz, 'infinity'::timestamptz, 0
        UNION
        SELECT other.handle, other.since, other.until, stacks.hops + 1
        FROM stacks
        JOIN persistence_history AS h ON h.handle = stacks.handle AND h.at BETWEEN stacks.since AND stacks.until,
        LATERAL (
            SELECT unnest(h.came_from), stacks.since, h.at WHERE h.from_count IS NULL AND stacks.since = '-infinity'
            UNION ALL
            SELECT unnest(h.went_into), h.at, stacks.until WHERE h.to_count IS NULL AND stacks.until = 'infinity'
        ) AS other (handle, since, until)
        WHERE stacks.hops < 100
    )
    SELECT DISTINCT ON (h.at, h.handle) h.*
    FROM stacks, LATERAL (
        SELECT * FROM persistence_history WHERE handle = stacks.handle AND at BETWEEN stacks.since AND stacks.until OFFSET 0
    ) AS h
    ORDER BY h.at, h.handle
$$;


--
-- Name: persistence_write(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.persistence_write(changes jsonb) RETURNS void
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    owners bigint[] := '{}';
    inserted bigint[] := '{}';
    saved record;
    item bigint;
    owner bigint;
    list jsonb;
    raw json;
BEGIN
    PERFORM set_config('persistence.keeps_revision', 'on', true);

    FOR saved IN
        SELECT * FROM jsonb_to_recordset(changes -> 'characters') AS given (
            character_id bigint, revision bigint, follows bigint, ticket bigint, format integer,
            last_handle bigint, rolls numeric, cooldowns jsonb)
    LOOP
        IF saved.revision = 0 THEN
            INSERT INTO persistence_characters
                (character_id, revision, ticket, format, last_handle, rolls, cooldowns)
            VALUES (saved.character_id, 1, saved.ticket, saved.format, saved.last_handle, saved.rolls, saved.cooldowns)
            ON CONFLICT DO NOTHING;
        ELSE
            -- After a restore, a revision's number can come a second time, and its ticket cannot.
            UPDATE persistence_characters
            SET revision = revision + 1, ticket = saved.ticket, format = saved.format,
                last_handle = saved.last_handle, rolls = saved.rolls, cooldowns = saved.cooldowns
            WHERE character_id = saved.character_id AND revision = saved.revision
                AND ticket = coalesce(saved.follows, ticket);
        END IF;
        IF NOT FOUND THEN
            RAISE 'stale revision' USING ERRCODE = 'IT001', DETAIL = saved.character_id;
        END IF;
        owners := owners || saved.character_id;
    END LOOP;

    FOR saved IN
        SELECT * FROM jsonb_to_recordset(changes -> 'containers') AS given (
            id bigint, owner bigint, kind text, tag text, layout jsonb, rules jsonb)
    LOOP
        UPDATE persistence_containers
        SET character_id = saved.owner, kind = saved.kind, tag = saved.tag, layout = saved.layout, rules = saved.rules
        WHERE handle = saved.id AND character_id + 0 = ANY (owners);
        CONTINUE WHEN FOUND;

        INSERT INTO persistence_containers (handle, character_id, kind, tag, layout, rules)
        VALUES (saved.id, saved.owner, saved.kind, saved.tag, saved.layout, saved.rules)
        ON CONFLICT DO NOTHING;
        IF NOT FOUND THEN
            SELECT character_id INTO owner FROM persistence_containers WHERE handle = saved.id;
            RAISE 'owned elsewhere' USING ERRCODE = 'IT002', DETAIL = concat_ws(' ', saved.id, owner);
        END IF;
        inserted := inserted || saved.id;
    END LOOP;

    BEGIN
        FOR saved IN
            SELECT * FROM jsonb_to_recordset(changes -> 'items') AS given (
                handle bigint, character_id bigint, definition text, count bigint, container bigint,
                slot jsonb, equipment_state text, numbers jsonb, tags jsonb, state_modules text)
        LOOP
            item := saved.handle;
            list := CASE saved.state_modules WHEN '[]' THEN '[]' ELSE persistence_as_jsonb(saved.state_modules) END;
            raw := CASE WHEN list IS NULL THEN saved.state_modules END;
            UPDATE persistence_items
            SET character_id = saved.character_id, definition = saved.definition, count = saved.count,
                container = saved.container, slot = saved.slot, equipment_state = saved.equipment_state,
                numbers = saved.numbers, tags = saved.tags, state_modules = coalesce(list, '[]'), raw_modules = raw
            WHERE handle = item AND character_id + 0 = ANY (owners);
            CONTINUE WHEN FOUND;

            INSERT INTO persistence_items (handle, character_id, definition, count, container, slot,
                equipment_state, numbers, tags, state_modules, raw_modules)
            VALUES (item, saved.character_id, saved.definition, saved.count, saved.container, saved.slot,
                saved.equipment_state, saved.numbers, saved.tags, coalesce(list, '[]'), raw)
            ON CONFLICT DO NOTHING;
            IF NOT FOUND THEN
                SELECT character_id INTO owner FROM persistence_items WHERE handle = item;
                RAISE 'owned elsewhere' USING ERRCODE = 'IT002', DETAIL = concat_ws(' ', item, owner);
            END IF;
            inserted := inserted || item;
        END LOOP;
    EXCEPTION WHEN data_exception OR check_violation OR program_limit_exceeded THEN
        RAISE USING MESSAGE = SQLERRM, ERRCODE = 'IT003', DETAIL = item;
    END;

    -- A new row's handle is below every lease to come. Only an import brings one from outside the leased range.
    IF inserted <> '{}' THEN
        SELECT new.handle INTO item
        FROM unnest(inserted) AS new (handle),
            (SELECT persistence_first_free_handle(next_handle) AS first FROM persistence_handles WHERE is_the_row) AS free
        WHERE CASE
            WHEN new.handle BETWEEN 1000000000000 AND 1000000000000000000 THEN new.handle >= free.first
            -- A recovery list that was made while its server had no handle left. Its handle is the owner's
            -- number in a range of 2^58 that the inventory reserves, from 29 * 2^58 on.
            WHEN new.handle >> 58 = 29 THEN false
            ELSE NOT coalesce((changes ->> 'is_import')::boolean, false)
                AND NOT EXISTS (SELECT FROM persistence_imported_handles AS known WHERE known.handle = new.handle)
        END
        LIMIT 1;
        IF FOUND THEN
            RAISE 'not leased' USING ERRCODE = 'IT004', DETAIL = item;
        END IF;
    END IF;

    -- Modules that the game has not touched stay as they are, since a backfill may have migrated them.
    UPDATE persistence_items AS stored
    SET character_id = given.character_id, definition = given.definition, count = given.count,
        container = given.container, slot = given.slot, equipment_state = given.equipment_state,
        numbers = given.numbers, tags = given.tags
    FROM jsonb_to_recordset(changes -> 'items_with_same_modules') AS given (
        handle bigint, character_id bigint, definition text, count bigint, container bigint,
        slot jsonb, equipment_state text, numbers jsonb, tags jsonb)
    WHERE stored.handle = given.handle AND stored.character_id + 0 = ANY (owners);

    FOR item IN SELECT jsonb_array_elements_text(changes -> 'removed_items') LOOP
        DELETE FROM persistence_items WHERE handle = item AND character_id + 0 = ANY (owners);
        CONTINUE WHEN item BETWEEN 1000000000000 AND 1000000000000000000;
        INSERT INTO persistence_imported_handles VALUES (item) ON CONFLICT DO NOTHING;
    END LOOP;
    FOR item IN SELECT jsonb_array_elements_text(changes -> 'removed_containers') LOOP
        DELETE FROM persistence_containers WHERE handle = item AND character_id + 0 = ANY (owners);
        CONTINUE WHEN item BETWEEN 1000000000000 AND 1000000000000000000;
        INSERT INTO persistence_imported_handles VALUES (item) ON CONFLICT DO NOTHING;
    END LOOP;

    PERFORM set_config('persistence.keeps_revision', 'off', true);
END
$$;


--
-- Name: persistence_audited; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_audited (
    character_id bigint NOT NULL
);


--
-- Name: persistence_balances; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_balances (
    character_id bigint NOT NULL,
    definition text NOT NULL,
    count bigint NOT NULL
);

ALTER TABLE ONLY public.persistence_balances REPLICA IDENTITY FULL;


--
-- Name: persistence_deliveries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_deliveries (
    key text NOT NULL,
    character_id bigint NOT NULL,
    sender bigint,
    cause text,
    goods jsonb DEFAULT '[]'::jsonb NOT NULL,
    sent_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    arrived_at timestamp with time zone
);


--
-- Name: persistence_items; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_items (
    handle bigint DEFAULT public.persistence_new_handle() NOT NULL,
    character_id bigint NOT NULL,
    definition text NOT NULL,
    count bigint NOT NULL,
    container bigint NOT NULL,
    slot jsonb NOT NULL,
    equipment_state text,
    numbers jsonb DEFAULT '{}'::jsonb NOT NULL,
    tags jsonb DEFAULT '[]'::jsonb NOT NULL,
    state_modules jsonb DEFAULT '[]'::jsonb NOT NULL,
    raw_modules json,
    CONSTRAINT persistence_items_count_check CHECK (((count >= 1) AND (count <= '4294967295'::bigint))),
    CONSTRAINT state_modules_fits_16_mib CHECK ((octet_length((state_modules)::text) <= 16777216)),
    CONSTRAINT state_modules_is_a_list CHECK ((jsonb_typeof(state_modules) = 'array'::text))
);


--
-- Name: persistence_sent_items; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_sent_items (
    key text NOT NULL,
    "position" integer NOT NULL,
    handle bigint NOT NULL,
    definition text NOT NULL,
    count bigint NOT NULL,
    item json NOT NULL
);


--
-- Name: persistence_holders; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.persistence_holders WITH (security_invoker='true') AS
 SELECT persistence_items.handle,
    persistence_items.character_id,
    false AS in_transit,
    persistence_items.definition,
    persistence_items.count
   FROM public.persistence_items
UNION ALL
 SELECT persistence_sent_items.handle,
    persistence_deliveries.character_id,
    true AS in_transit,
    persistence_sent_items.definition,
    persistence_sent_items.count
   FROM (public.persistence_sent_items
     JOIN public.persistence_deliveries USING (key));


--
-- Name: persistence_movements; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.persistence_movements WITH (security_invoker='true') AS
 SELECT persistence_history.from_owner AS character_id,
    persistence_history.at,
    persistence_history.actor,
    persistence_history.cause,
    persistence_history.handle,
    persistence_history.from_definition AS definition,
    (- persistence_history.from_count) AS count
   FROM public.persistence_history
  WHERE (persistence_history.from_owner IS NOT NULL)
UNION ALL
 SELECT persistence_history.from_owner AS character_id,
    persistence_history.at,
    persistence_history.actor,
    persistence_history.cause,
    persistence_history.handle,
    persistence_history.to_definition AS definition,
    persistence_history.to_count AS count
   FROM public.persistence_history
  WHERE (persistence_history.from_owner = persistence_history.to_owner)
UNION ALL
 SELECT persistence_history.to_owner AS character_id,
    persistence_history.at,
    persistence_history.actor,
    persistence_history.cause,
    persistence_history.handle,
    persistence_history.to_definition AS definition,
    persistence_history.to_count AS count
   FROM public.persistence_history
  WHERE ((persistence_history.to_owner IS DISTINCT FROM persistence_history.from_owner) AND (persistence_history.to_owner IS NOT NULL));


--
-- Name: persistence_totals; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.persistence_totals WITH (security_invoker='true') AS
 SELECT parts.character_id,
    parts.definition,
    (sum(parts.stored))::bigint AS stored,
    (sum(parts.expected))::bigint AS expected
   FROM ( SELECT persistence_holders.character_id,
            persistence_holders.definition,
            persistence_holders.count AS stored,
            (0)::bigint AS expected
           FROM public.persistence_holders
        UNION ALL
         SELECT persistence_balances.character_id,
            persistence_balances.definition,
            0,
            persistence_balances.count
           FROM public.persistence_balances
        UNION ALL
         SELECT persistence_movements.character_id,
            persistence_movements.definition,
            0,
            persistence_movements.count
           FROM public.persistence_movements) parts
  GROUP BY parts.character_id, parts.definition;


--
-- Name: persistence_audit; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.persistence_audit WITH (security_invoker='true') AS
 SELECT persistence_totals.character_id,
    persistence_totals.definition,
    persistence_totals.stored,
    persistence_totals.expected
   FROM public.persistence_totals
  WHERE ((persistence_totals.stored <> persistence_totals.expected) AND (persistence_totals.character_id IN ( SELECT persistence_audited.character_id
           FROM public.persistence_audited)));


--
-- Name: persistence_backfills; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_backfills (
    name text NOT NULL,
    last_handle bigint NOT NULL
);


--
-- Name: persistence_characters; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_characters (
    character_id bigint NOT NULL,
    revision bigint NOT NULL,
    ticket bigint NOT NULL,
    format integer NOT NULL,
    last_handle bigint,
    rolls numeric(20,0) NOT NULL,
    cooldowns jsonb NOT NULL,
    CONSTRAINT persistence_characters_revision_check CHECK ((revision > 0))
);


--
-- Name: persistence_containers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_containers (
    handle bigint DEFAULT public.persistence_new_handle() NOT NULL,
    character_id bigint NOT NULL,
    kind text NOT NULL,
    tag text,
    layout jsonb NOT NULL,
    rules jsonb NOT NULL
);


--
-- Name: persistence_doubled; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.persistence_doubled WITH (security_invoker='true') AS
 SELECT held.handle,
    held.character_id,
    held.in_transit,
    held.definition,
    held.count,
    held.copies
   FROM ( SELECT persistence_holders.handle,
            persistence_holders.character_id,
            persistence_holders.in_transit,
            persistence_holders.definition,
            persistence_holders.count,
            count(*) OVER (PARTITION BY persistence_holders.handle) AS copies
           FROM public.persistence_holders
          WHERE (persistence_holders.handle IN ( SELECT persistence_sent_items.handle
                   FROM public.persistence_sent_items))) held
  WHERE (held.copies > 1);


--
-- Name: persistence_net_movements; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.persistence_net_movements WITH (security_invoker='true') AS
 SELECT persistence_movements.at,
    COALESCE(persistence_movements.cause, ''::text) AS cause,
    persistence_movements.definition,
    (sum(persistence_movements.count))::bigint AS count
   FROM public.persistence_movements
  GROUP BY persistence_movements.at, persistence_movements.actor, persistence_movements.cause, persistence_movements.definition
 HAVING (sum(persistence_movements.count) <> (0)::numeric);


--
-- Name: persistence_pruned_flows; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_pruned_flows (
    definition text NOT NULL,
    cause text NOT NULL,
    created bigint NOT NULL,
    destroyed bigint NOT NULL
);

ALTER TABLE ONLY public.persistence_pruned_flows REPLICA IDENTITY FULL;


--
-- Name: persistence_flows; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.persistence_flows WITH (security_invoker='true') AS
 SELECT parts.definition,
    parts.cause,
    (sum(parts.created))::bigint AS created,
    (sum(parts.destroyed))::bigint AS destroyed
   FROM ( SELECT persistence_net_movements.definition,
            persistence_net_movements.cause,
            GREATEST(persistence_net_movements.count, (0)::bigint) AS created,
            GREATEST((- persistence_net_movements.count), (0)::bigint) AS destroyed
           FROM public.persistence_net_movements
        UNION ALL
         SELECT persistence_pruned_flows.definition,
            persistence_pruned_flows.cause,
            persistence_pruned_flows.created,
            persistence_pruned_flows.destroyed
           FROM public.persistence_pruned_flows) parts
  GROUP BY parts.definition, parts.cause;


--
-- Name: persistence_handles; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_handles (
    is_the_row boolean DEFAULT true NOT NULL,
    next_handle bigint NOT NULL,
    CONSTRAINT persistence_handles_is_the_row_check CHECK (is_the_row),
    CONSTRAINT persistence_handles_next_handle_check CHECK (((next_handle >= '1000000000000'::bigint) AND (next_handle <= '1000000000000000000'::bigint)))
);


--
-- Name: persistence_imported_handles; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_imported_handles (
    handle bigint NOT NULL
);


--
-- Name: persistence_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_migrations (
    version integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: persistence_trades; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.persistence_trades (
    first_character_id bigint NOT NULL,
    second_character_id bigint NOT NULL,
    ticket bigint NOT NULL,
    traded_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Data for Name: persistence_audited; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_audited VALUES (1);
INSERT INTO public.persistence_audited VALUES (2);


--
-- Data for Name: persistence_backfills; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: persistence_balances; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: persistence_characters; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_characters VALUES (3, 1, 8346897934635043301, 1, 179872387173262709, 0, '[]');
INSERT INTO public.persistence_characters VALUES (1, 3, 8037270901594127329, 2, 179872387180126002, 0, '[]');
INSERT INTO public.persistence_characters VALUES (2, 3, 3942281061439262157, 1, 179872387180126002, 0, '[]');


--
-- Data for Name: persistence_containers; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_containers VALUES (179872387173262700, 1, 'Plain', NULL, '{"List": {"slots": 6}}', '{"deny": [], "allow": [], "custom": [], "maxCount": null, "maxWeight": null}');
INSERT INTO public.persistence_containers VALUES (179872387173262701, 2, 'Plain', NULL, '{"List": {"slots": 6}}', '{"deny": [], "allow": [], "custom": [], "maxCount": null, "maxWeight": null}');
INSERT INTO public.persistence_containers VALUES (179872387173262703, 1, 'Plain', 'Stash', '{"List": {"slots": 2}}', '{"deny": [], "allow": [], "access": "Look", "custom": [], "maxCount": null, "maxStack": 10, "setApart": true, "maxWeight": null}');
INSERT INTO public.persistence_containers VALUES (179872387173262702, 3, 'Plain', NULL, '{"List": {"slots": 6}}', '{"deny": [], "allow": [], "custom": [], "maxCount": null, "maxWeight": null}');


--
-- Data for Name: persistence_deliveries; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_deliveries VALUES ('send-179872387180126000', 3, 1, 'Mail', '[]', '2026-12-31 13:31:11.817528+00', NULL);
INSERT INTO public.persistence_deliveries VALUES ('send-179872387180126001', 3, 2, 'Mail', '[]', '2026-12-31 13:31:11.818286+00', NULL);
INSERT INTO public.persistence_deliveries VALUES ('send-179872387180126002', 3, 1, 'Mail', '[{"count": 7, "definition": "coin"}]', '2026-12-31 13:31:11.818357+00', NULL);
INSERT INTO public.persistence_deliveries VALUES ('grant-order 1', 3, NULL, 'Grant', '[{"tags": [], "count": 5, "numbers": {}, "definition": "coin", "stateModules": []}]', '2026-12-31 13:31:11.864713+00', NULL);


--
-- Data for Name: persistence_handles; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_handles VALUES (true, 179872387182350000);


--
-- Data for Name: persistence_history; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_history VALUES (179872387173262704, '2026-12-31 13:31:11.742478+00', NULL, 'Quest', NULL, NULL, NULL, NULL, NULL, false, 1, 'coin', 10, false, '{}', '{}', false, NULL, '{"handle":"179872387173262704","definition":"coin","count":10,"container":"179872387173262703","slot":{"Index":0},"stateModules":[]}');
INSERT INTO public.persistence_history VALUES (179872387173262705, '2026-12-31 13:31:11.742478+00', NULL, 'Quest', NULL, NULL, NULL, NULL, NULL, false, 1, 'sword', 1, false, '{}', '{}', false, NULL, '{"handle":"179872387173262705","definition":"sword","count":1,"container":"179872387173262700","slot":{"Index":0},"stateModules":[{"StructName":"Loan","Data":{"schemaVersion":2,"lender":"1","since":"1970-01-01T00:00:00Z","window":"PT1.5S","deposit":3}}]}');
INSERT INTO public.persistence_history VALUES (179872387173262706, '2026-12-31 13:31:11.742478+00', NULL, 'Quest', NULL, NULL, NULL, NULL, NULL, false, 1, 'box', 1, false, '{}', '{}', false, NULL, '{"handle":"179872387173262706","definition":"box","count":1,"container":"179872387173262700","slot":{"Index":1},"tags":["$Closed"],"stateModules":[]}');
INSERT INTO public.persistence_history VALUES (179872387173262707, '2026-12-31 13:31:11.742478+00', NULL, 'Quest', NULL, NULL, NULL, NULL, NULL, false, 1, 'sword', 1, false, '{}', '{}', false, NULL, '{"handle":"179872387173262707","definition":"sword","count":1,"container":"179872387173262706","slot":{"Index":0},"stateModules":[{"StructName":"Watched","Data":{"schemaVersion":1,"case":7}}]}');
INSERT INTO public.persistence_history VALUES (179872387173262708, '2026-12-31 13:31:11.742478+00', NULL, 'Quest', NULL, NULL, NULL, NULL, NULL, false, 1, 'coin', 50, false, '{}', '{}', false, NULL, '{"handle":"179872387173262708","definition":"coin","count":50,"container":"179872387173262700","slot":{"Index":2},"stateModules":[]}');
INSERT INTO public.persistence_history VALUES (179872387173262709, '2026-12-31 13:31:11.742478+00', NULL, 'Quest', NULL, NULL, NULL, NULL, NULL, false, 2, 'sword', 1, false, '{}', '{}', false, NULL, '{"handle":"179872387173262709","definition":"sword","count":1,"container":"179872387173262701","slot":{"Index":0},"stateModules":[]}');
INSERT INTO public.persistence_history VALUES (179872387173262708, '2026-12-31 13:31:11.782416+00', 1, 'Trade', 'a gift', 1, 'coin', 50, 179872387173262700, false, 1, 'coin', 30, false, '{}', '{179872387177045200}', false, '{"handle":"179872387173262708","definition":"coin","count":50,"container":"179872387173262700","slot":{"Index":2},"stateModules":[]}', '{"handle":"179872387173262708","definition":"coin","count":30,"container":"179872387173262700","slot":{"Index":2},"stateModules":[]}');
INSERT INTO public.persistence_history VALUES (179872387177045200, '2026-12-31 13:31:11.782416+00', 1, 'Trade', 'a gift', NULL, NULL, NULL, NULL, false, 2, 'coin', 20, false, '{179872387173262708}', '{}', false, NULL, '{"handle":"179872387177045200","definition":"coin","count":20,"container":"179872387173262701","slot":{"Index":1},"stateModules":[]}');
INSERT INTO public.persistence_history VALUES (179872387173262705, '2026-12-31 13:31:11.782616+00', 1, 'Salvage', NULL, 1, 'sword', 1, 179872387173262700, false, NULL, NULL, NULL, false, '{}', '{}', false, '{"handle":"179872387173262705","definition":"sword","count":1,"container":"179872387173262700","slot":{"Index":0},"stateModules":[{"StructName":"Loan","Data":{"schemaVersion":2,"lender":"1","since":"1970-01-01T00:00:00Z","window":"PT1.5S","deposit":3}}]}', NULL);
INSERT INTO public.persistence_history VALUES (179872387173262706, '2026-12-31 13:31:11.812838+00', NULL, 'Mail', NULL, 1, 'box', 1, 179872387173262700, false, 3, 'box', 1, true, '{}', '{}', false, '{"handle":"179872387173262706","definition":"box","count":1,"container":"179872387173262700","slot":{"Index":1},"tags":["$Closed"],"stateModules":[]}', '{"handle":"179872387173262706","definition":"box","count":1,"container":"179872387173262700","slot":{"Index":1},"tags":["$Closed"],"stateModules":[]}');
INSERT INTO public.persistence_history VALUES (179872387173262707, '2026-12-31 13:31:11.812838+00', NULL, 'Mail', NULL, 1, 'sword', 1, 179872387173262706, false, 3, 'sword', 1, true, '{}', '{}', false, '{"handle":"179872387173262707","definition":"sword","count":1,"container":"179872387173262706","slot":{"Index":0},"stateModules":[{"StructName":"Watched","Data":{"schemaVersion":1,"case":7}}]}', '{"handle":"179872387173262707","definition":"sword","count":1,"container":"179872387173262706","slot":{"Index":0},"stateModules":[{"StructName":"Watched","Data":{"schemaVersion":1,"case":7}}]}');
INSERT INTO public.persistence_history VALUES (179872387173262709, '2026-12-31 13:31:11.812838+00', NULL, 'Mail', NULL, 2, 'sword', 1, 179872387173262701, false, 3, 'sword', 1, true, '{}', '{}', false, '{"handle":"179872387173262709","definition":"sword","count":1,"container":"179872387173262701","slot":{"Index":0},"stateModules":[]}', '{"handle":"179872387173262709","definition":"sword","count":1,"container":"179872387173262701","slot":{"Index":0},"stateModules":[]}');


--
-- Data for Name: persistence_imported_handles; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: persistence_items; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_items VALUES (179872387173262704, 1, 'coin', 10, 179872387173262703, '{"Index": 0}', NULL, '{}', '[]', '[]', NULL);
INSERT INTO public.persistence_items VALUES (179872387177045200, 2, 'coin', 20, 179872387173262701, '{"Index": 1}', NULL, '{}', '[]', '[]', NULL);
INSERT INTO public.persistence_items VALUES (179872387173262708, 1, 'coin', 30, 179872387173262700, '{"Index": 2}', NULL, '{}', '[]', '[]', NULL);


--
-- Data for Name: persistence_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_migrations VALUES (1, '2026-12-31 13:31:11.6827+00');
INSERT INTO public.persistence_migrations VALUES (2, '2026-12-31 13:31:11.6827+00');
INSERT INTO public.persistence_migrations VALUES (3, '2026-12-31 13:31:11.6827+00');
INSERT INTO public.persistence_migrations VALUES (4, '2026-12-31 13:31:11.6827+00');


--
-- Data for Name: persistence_pruned_flows; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: persistence_sent_items; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.persistence_sent_items VALUES ('send-179872387180126000', 0, 179872387173262706, 'box', 1, '{"handle":"179872387173262706","definition":"box","count":1,"container":"179872387173262700","slot":{"Index":1},"tags":["$Closed"],"stateModules":[]}');
INSERT INTO public.persistence_sent_items VALUES ('send-179872387180126000', 1, 179872387173262707, 'sword', 1, '{"handle":"179872387173262707","definition":"sword","count":1,"container":"179872387173262706","slot":{"Index":0},"stateModules":[{"StructName":"Watched","Data":{"schemaVersion":1,"case":7}}]}');
INSERT INTO public.persistence_sent_items VALUES ('send-179872387180126001', 0, 179872387173262709, 'sword', 1, '{"handle":"179872387173262709","definition":"sword","count":1,"container":"179872387173262701","slot":{"Index":0},"stateModules":[]}');


--
-- Data for Name: persistence_trades; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Name: persistence_items modules_are_in_one_column; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.persistence_items
    ADD CONSTRAINT modules_are_in_one_column CHECK (((raw_modules IS NULL) OR (state_modules = '[]'::jsonb))) NOT VALID;


--
-- Name: persistence_audited persistence_audited_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_audited
    ADD CONSTRAINT persistence_audited_pkey PRIMARY KEY (character_id);


--
-- Name: persistence_backfills persistence_backfills_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_backfills
    ADD CONSTRAINT persistence_backfills_pkey PRIMARY KEY (name);


--
-- Name: persistence_characters persistence_characters_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_characters
    ADD CONSTRAINT persistence_characters_pkey PRIMARY KEY (character_id);


--
-- Name: persistence_containers persistence_containers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_containers
    ADD CONSTRAINT persistence_containers_pkey PRIMARY KEY (handle);


--
-- Name: persistence_deliveries persistence_deliveries_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_deliveries
    ADD CONSTRAINT persistence_deliveries_pkey PRIMARY KEY (key);


--
-- Name: persistence_handles persistence_handles_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_handles
    ADD CONSTRAINT persistence_handles_pkey PRIMARY KEY (is_the_row);


--
-- Name: persistence_history persistence_history_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_history
    ADD CONSTRAINT persistence_history_pkey PRIMARY KEY (handle, at);


--
-- Name: persistence_imported_handles persistence_imported_handles_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_imported_handles
    ADD CONSTRAINT persistence_imported_handles_pkey PRIMARY KEY (handle);


--
-- Name: persistence_items persistence_items_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_items
    ADD CONSTRAINT persistence_items_pkey PRIMARY KEY (handle);


--
-- Name: persistence_migrations persistence_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_migrations
    ADD CONSTRAINT persistence_migrations_pkey PRIMARY KEY (version);


--
-- Name: persistence_sent_items persistence_sent_items_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_sent_items
    ADD CONSTRAINT persistence_sent_items_pkey PRIMARY KEY (key, "position");


--
-- Name: persistence_trades persistence_trades_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_trades
    ADD CONSTRAINT persistence_trades_pkey PRIMARY KEY (first_character_id, second_character_id, ticket);


--
-- Name: persistence_balances_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX persistence_balances_key ON public.persistence_balances USING btree (character_id, public.persistence_digest(definition));


--
-- Name: persistence_containers_character_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX persistence_containers_character_id_idx ON public.persistence_containers USING btree (character_id);


--
-- Name: persistence_deliveries_arrived_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX persistence_deliveries_arrived_at_idx ON public.persistence_deliveries USING btree (arrived_at) WHERE ((arrived_at IS NOT NULL) AND (NOT starts_with(key, 'grant-'::text)));


--
-- Name: persistence_deliveries_character_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX persistence_deliveries_character_id_idx ON public.persistence_deliveries USING btree (character_id) WHERE (arrived_at IS NULL);


--
-- Name: persistence_history_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX persistence_history_at_idx ON public.persistence_history USING btree (at);


--
-- Name: persistence_history_from_owner_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX persistence_history_from_owner_at_idx ON public.persistence_history USING btree (from_owner, at) WHERE (from_owner IS NOT NULL);


--
-- Name: persistence_history_to_owner_at_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX persistence_history_to_owner_at_idx ON public.persistence_history USING btree (to_owner, at) WHERE (to_owner IS DISTINCT FROM from_owner);


--
-- Name: persistence_items_character_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX persistence_items_character_id_idx ON public.persistence_items USING btree (character_id);


--
-- Name: persistence_items_state_modules_gin; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX persistence_items_state_modules_gin ON public.persistence_items USING gin (state_modules jsonb_path_ops);


--
-- Name: persistence_pruned_flows_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX persistence_pruned_flows_key ON public.persistence_pruned_flows USING btree (public.persistence_digest(definition), public.persistence_digest(cause));


--
-- Name: persistence_sent_items_handle_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX persistence_sent_items_handle_idx ON public.persistence_sent_items USING btree (handle);


--
-- Name: persistence_containers raise_all_revisions; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER raise_all_revisions AFTER TRUNCATE ON public.persistence_containers FOR EACH STATEMENT EXECUTE FUNCTION public.persistence_raise_revision();


--
-- Name: persistence_items raise_all_revisions; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER raise_all_revisions AFTER TRUNCATE ON public.persistence_items FOR EACH STATEMENT EXECUTE FUNCTION public.persistence_raise_revision();


--
-- Name: persistence_characters raise_revision; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER raise_revision AFTER UPDATE ON public.persistence_characters FOR EACH ROW WHEN (((new.revision = old.revision) AND (new.ticket = old.ticket))) EXECUTE FUNCTION public.persistence_raise_revision();


--
-- Name: persistence_containers raise_revision; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER raise_revision AFTER INSERT OR DELETE OR UPDATE ON public.persistence_containers FOR EACH ROW WHEN ((current_setting('persistence.keeps_revision'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public.persistence_raise_revision();


--
-- Name: persistence_items raise_revision; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER raise_revision AFTER INSERT OR DELETE OR UPDATE ON public.persistence_items FOR EACH ROW WHEN ((current_setting('persistence.keeps_revision'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public.persistence_raise_revision();


--
-- Name: persistence_audited persistence_audited_character_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_audited
    ADD CONSTRAINT persistence_audited_character_id_fkey FOREIGN KEY (character_id) REFERENCES public.persistence_characters(character_id) ON DELETE CASCADE;


--
-- Name: persistence_containers persistence_containers_character_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_containers
    ADD CONSTRAINT persistence_containers_character_id_fkey FOREIGN KEY (character_id) REFERENCES public.persistence_characters(character_id) ON DELETE CASCADE;


--
-- Name: persistence_items persistence_items_character_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_items
    ADD CONSTRAINT persistence_items_character_id_fkey FOREIGN KEY (character_id) REFERENCES public.persistence_characters(character_id) ON DELETE CASCADE;


--
-- Name: persistence_sent_items persistence_sent_items_key_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.persistence_sent_items
    ADD CONSTRAINT persistence_sent_items_key_fkey FOREIGN KEY (key) REFERENCES public.persistence_deliveries(key) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--

\unrestrict 6JTDSCSr61ayGb4QWZo3YBhKGYTyTU4APhW3ShnPucKRAsdmrhhg7mel1PFPxVz

