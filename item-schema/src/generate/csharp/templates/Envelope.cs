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

    public static ReadOnlySpan<byte> Utf8Name => "StructName"u8;

    public static ReadOnlySpan<byte> Utf8Data => "Data"u8;

    public static ReadOnlySpan<byte> Utf8Version => "schemaVersion"u8;
}

/// <summary>An entry, taken apart. A part that it lacks is undefined.</summary>
internal readonly record struct Envelope(JsonElement Name, JsonElement Data, List<KeyValuePair<string, string>>? Others)
{
    public static Envelope Open(JsonElement entry)
    {
        var (name, data) = (default(JsonElement), default(JsonElement));
        List<KeyValuePair<string, string>>? others = null;
        foreach (var member in entry.EnumerateObject())
        {
            if (member.NameEquals(Keys.Utf8Name))
            {
                name = member.Value;
            }
            else if (member.NameEquals(Keys.Utf8Data))
            {
                data = member.Value;
            }
            else
            {
                (others ??= []).Add(new(member.Name, member.Value.GetRawText()));
            }
        }

        return new(name, data, others);
    }

    /// <summary>The name under which the game holds an entry, however damaged the entry is.</summary>
    public static string? NameOf(JsonElement entry)
    {
        if (entry.ValueKind != JsonValueKind.Object)
        {
            return null;
        }

        var name = entry.EnumerateObject()
            .Where(member => Spelling.Same(Json.Decoded(() => member.Name), Keys.Name))
            .Reverse()
            .OrderBy(member => member.Name == Keys.Name ? "" : member.Name, StringComparer.Ordinal)
            .Select(member => member.Value)
            .FirstOrDefault();
        return name.ValueKind == JsonValueKind.String ? Json.Decoded(name.GetString) : null;
    }

    /// <summary>The game cannot tell which of two spellings of a key is meant.</summary>
    public EntryProblem? FindAmbiguity()
    {
        foreach (var (key, _) in Others ?? Enumerable.Empty<KeyValuePair<string, string>>())
        {
            var meant = Spelling.Same(key, Keys.Name) ? Keys.Name : Keys.Data;
            if (Spelling.Same(key, meant))
            {
                return new(meant, $"expected one spelling of the key, found both \"{meant}\" and {Json.Quote(key)}");
            }
        }

        return null;
    }
}
