namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text.Json;

/// <summary>Gives each entry of a list the verdict of <c>items validate</c>, and then its value.</summary>
internal static class ListReader
{
    /// <summary>One entry for each in the input. <see cref="Lineages.Settle"/> finishes the list.</summary>
    public static ModuleEntry[] Read(ReadOnlyMemory<byte> utf8, ReadMode mode)
    {
        using var document = Parse(utf8, takesNull: mode.HasFlag(ReadMode.Lenient));
        var (list, hasSurrogates) = (document.RootElement, MayHaveSurrogates(utf8));
        if (list.ValueKind == JsonValueKind.Null)
        {
            return [];
        }

        var (entries, count) = (new ModuleEntry[list.GetArrayLength()], 0);
        var names = entries.Length > 1 ? new HashSet<string>(entries.Length) : null;
        foreach (var json in list.EnumerateArray())
        {
            var walk = new Walk(mode);
            var entry = hasSurrogates && !Json.CheckStrings(json, walk, allowsNul: true)
                ? Invalid(json, WithinData(walk.Problem))
                : Read(json, walk);
            var isRepeat = (entry.Origin?.Name ?? entry.Name) is { } name && names?.Add(Spelling.Fold(name)) == false;
            entries[count++] = isRepeat
                ? Invalid(json, Keys.Name, "one entry of each name", $"{Json.Quote(Envelope.NameOf(json)!)} again")
                : entry;
        }

        return entries;
    }

    /// <summary>The document of a list within the limits.</summary>
    public static JsonDocument Parse(ReadOnlyMemory<byte> utf8, bool takesNull)
    {
        var document = JsonDocument.Parse(utf8, new() { MaxDepth = ModuleList.MaxDepth });
        var cause = document.RootElement switch
        {
            { ValueKind: JsonValueKind.Null } when takesNull => null,
            { ValueKind: not JsonValueKind.Array } => "The JSON is not a list of modules. An item without modules has [].",
            var list => list.GetArrayLength() > ModuleList.MaxEntries ? $"The list has over {ModuleList.MaxEntries} entries." : null,
        };
        if (cause is not null)
        {
            document.Dispose();
            throw new JsonException(cause);
        }

        return document;
    }

    /// <summary>Only an escape can give half a surrogate pair, on which System.Text.Json throws.</summary>
    public static bool MayHaveSurrogates(ReadOnlyMemory<byte> utf8) => utf8.Span.IndexOf(@"\ud"u8) >= 0 || utf8.Span.IndexOf(@"\uD"u8) >= 0;

    private static ModuleEntry Read(JsonElement json, Walk walk)
    {
        if (json.ValueKind != JsonValueKind.Object)
        {
            return Invalid(json, "", $"an object with \"{Keys.Name}\" and \"{Keys.Data}\"", Json.Excerpt(json));
        }

        var envelope = Envelope.Open(json, walk.IsLenient);
        if (envelope.Name.ValueKind != JsonValueKind.String)
        {
            return Invalid(json, Keys.Name, "the name of a module", Json.Excerpt(envelope.Name));
        }

        if (envelope.Data.ValueKind != JsonValueKind.Object)
        {
            return Invalid(json, Keys.Data, "an object", Json.Excerpt(envelope.Data));
        }

        var ambiguity = envelope.FindAmbiguity();
        if (walk.IsLenient && ambiguity is not null)
        {
            return Invalid(json, ambiguity);
        }

        if (!walk.IsOpen && envelope.Others is [var (other, _), ..])
        {
            walk.Fail("no such key", Json.Quote(other));
            walk.Under(other);
            return Invalid(json, ambiguity ?? walk.Problem);
        }

        var name = walk.IsLenient ? ModuleType.Spelled(envelope.Name.GetString()!) : envelope.Name.GetString()!;
        if (ModuleType.Named(name) is not { } type)
        {
            return Unknown(json, walk, ambiguity, Keys.Name, "the name of a module", envelope.Name);
        }

        var (stated, stamp) = envelope.Version(walk.IsLenient);
        if (stated is not { } number || number < 1 || number > int.MaxValue)
        {
            return Invalid(json, Keys.Version, "a version: an integer from 1", Json.Excerpt(stamp));
        }

        var version = (int)number;
        if (type.ShapeAt(version) is not { } shape || type.NameAt(version) != name)
        {
            ambiguity = envelope.FindTwoVersions() ?? ambiguity;
            var expected = $"version {string.Join(" or ", type.VersionsNamed(name))}";
            return version < type.First
                ? Invalid(json, Keys.Version, expected, Json.Excerpt(stamp))
                : Unknown(json, walk, ambiguity, Keys.Version, expected, stamp);
        }

        var value = shape.Read(envelope.Data, walk, hasVersion: true);
        if (!walk.HasFailed && walk.UnknownKeyCount > 0)
        {
            type.RefuseStrayKeys(envelope.Data, version, walk);
        }

        if (walk.HasFailed)
        {
            return Invalid(json, walk.Problem);
        }

        if (walk.IsLenient && walk.MetOtherSpelling && envelope.FindTwoVersions() is { } twice)
        {
            return Invalid(json, twice);
        }

        if (ambiguity is not null)
        {
            return Unread(json, isValid: true, ambiguity);
        }

        if (version == type.Newest && (walk.IsLenient || !walk.MetOtherSpelling))
        {
            return new(name, (StateModule)value!, envelope.Others);
        }

        // Steps take every spelling, and a program's function need not.
        var data = type.HasHookAfter(version) ? shape.ToJson(value, walk) : envelope.Data;
        var (tree, parts) = ((ObjectNode)Node.Of(data)!, new List<ModuleEntry>());
        tree.Remove((walk.IsLenient ? Keys.VersionIn(tree) : null) ?? Keys.Version);
        var (module, problem) = type.Load(tree, version, parts);
        return problem is not null
            ? Unread(json, isValid: true, problem)
            : new(type.Name, module!, envelope.Others)
            {
                Origin = name != type.Name || parts.Count > 0 ? (name, json.GetRawText(), parts) : null,
            };
    }

    private static ModuleEntry Unknown(
        JsonElement json, Walk walk, EntryProblem? ambiguity, string key, string expected, JsonElement found) =>
        Unread(json, walk.IsOpen && ambiguity is null, ambiguity ?? Mismatch(key, expected, Json.Excerpt(found)));

    private static ModuleEntry Invalid(JsonElement json, string path, string expected, string found) =>
        Invalid(json, Mismatch(path, expected, found));

    private static ModuleEntry Invalid(JsonElement json, EntryProblem problem) => Unread(json, isValid: false, problem);

    private static ModuleEntry Unread(JsonElement json, bool isValid, EntryProblem problem) =>
        new(Envelope.NameOf(json), isValid, problem, json.GetRawText());

    private static EntryProblem Mismatch(string path, string expected, string found) =>
        new(path, $"expected {expected}, found {found}");

    private static EntryProblem WithinData(EntryProblem problem) =>
        problem.Path.StartsWith($"{Keys.Data}.", StringComparison.Ordinal)
            ? new(problem.Path[(Keys.Data.Length + 1)..], problem.Message)
            : problem;
}
