namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text.Json;

/// <summary>The keys that every entry has.</summary>
internal static class Keys
{
    public const string Name = "StructName";
    public const string Data = "Data";
    public const string Version = "schemaVersion";

    /// <summary>Starts the key under which a split puts the data of a part, whose name follows.</summary>
    public const string Part = "$split ";

    public static ReadOnlySpan<byte> Utf8Name => "StructName"u8;

    public static ReadOnlySpan<byte> Utf8Data => "Data"u8;

    public static ReadOnlySpan<byte> Utf8Version => "schemaVersion"u8;

    /// <summary>How the data first spells the key of the version, if it has that.</summary>
    public static string? VersionIn(ObjectNode data)
    {
        for (var member = data.Head; member is not null; member = member.Next)
        {
            if (Spelling.Same(member.Key, Version))
            {
                return member.Key;
            }
        }

        return null;
    }
}

/// <summary>An entry, taken apart. A part that it lacks is undefined.</summary>
internal readonly record struct Envelope(JsonElement Name, JsonElement Data, List<KeyValuePair<string, string>>? Others)
{
    /// <summary>Takes an entry apart. A second spelling of a key goes in <see cref="Others"/>.</summary>
    public static Envelope Open(JsonElement entry, bool isLenient)
    {
        var (name, data) = (default(JsonElement), default(JsonElement));
        var (nameKey, dataKey) = (isLenient ? null : Keys.Name, isLenient ? null : Keys.Data);
        List<KeyValuePair<string, string>>? others = null;
        foreach (var member in entry.EnumerateObject())
        {
            var key = member.NameEquals(Keys.Utf8Name) ? Keys.Name : member.NameEquals(Keys.Utf8Data) ? Keys.Data : member.Name;
            if (Spelling.Same(key, Keys.Name) && (nameKey ??= key) == key)
            {
                name = member.Value;
            }
            else if (Spelling.Same(key, Keys.Data) && (dataKey ??= key) == key)
            {
                data = member.Value;
            }
            else
            {
                (others ??= []).Add(new(key, member.Value.GetRawText()));
            }
        }

        return new(name, data, others);
    }

    /// <summary>The name under which the game holds an entry, however damaged the entry is.</summary>
    public static string? NameOf(JsonElement entry) =>
        Member(entry, Keys.Name) is { ValueKind: JsonValueKind.String } name ? Json.Decoded(name.GetString) : null;

    /// <summary>The version at which the game holds an entry, however damaged the entry is. It is 1 unless one can be read.</summary>
    public static int VersionOf(JsonElement entry)
    {
        var stamp = Member(Member(entry, Keys.Data), Keys.Version);
        var number = stamp.ValueKind == JsonValueKind.String ? ExactNumber.Integer(Json.Decoded(stamp.GetString) ?? "") : ExactNumber.Integer(stamp);
        return number >= 1 && number <= int.MaxValue ? (int)number.Value : 1;
    }

    /// <summary>Of several spellings of the key it takes the canonical one, or else the least, so that their order means nothing.</summary>
    private static JsonElement Member(JsonElement json, string key) => json.ValueKind != JsonValueKind.Object
        ? default
        : json.EnumerateObject()
            .Where(member => Spelling.Same(Json.Decoded(() => member.Name), key))
            .Reverse()
            .OrderBy(member => member.Name == key ? "" : member.Name, StringComparer.Ordinal)
            .Select(member => member.Value)
            .FirstOrDefault();

    /// <summary>The entry's version if it is an integer, and the JSON value that it was read from.</summary>
    public (Int128? Number, JsonElement Stamp) Version(bool isLenient)
    {
        if (!Data.TryGetProperty(Keys.Utf8Version, out var stamp) && isLenient)
        {
            stamp = Data.EnumerateObject().LastOrDefault(member => Spelling.Same(member.Name, Keys.Version)).Value;
        }

        return stamp.ValueKind switch
        {
            JsonValueKind.Undefined when isLenient => (1, stamp),
            JsonValueKind.String when isLenient => (ExactNumber.Integer(stamp.GetString()!), stamp),
            _ => (ExactNumber.Integer(stamp), stamp),
        };
    }

    /// <summary>As <see cref="FindAmbiguity"/>, for the key of the version.</summary>
    public EntryProblem? FindTwoVersions() =>
        Json.Members(Data).Keys.Count(key => Spelling.Same(key, Keys.Version)) > 1
            ? new(Keys.Version, "the key is there in two spellings")
            : null;

    /// <summary>Finds a key that is there in two spellings, of which the game cannot tell which is meant.</summary>
    public EntryProblem? FindAmbiguity()
    {
        foreach (var (key, _) in Others ?? Enumerable.Empty<KeyValuePair<string, string>>())
        {
            var meant = Spelling.Same(key, Keys.Name) ? Keys.Name : Keys.Data;
            if (Spelling.Same(key, meant))
            {
                return new(meant, $"expected one spelling of the key, found {Json.Quote(key)} as well");
            }
        }

        return null;
    }
}
