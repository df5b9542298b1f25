namespace __Namespace__.Serialization;

using global::System;
using global::System.Buffers;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text;
using global::System.Text.Encodings.Web;
using global::System.Text.Json;

/// <summary>Helpers for what System.Text.Json does not do.</summary>
internal static class Json
{
    private const int ExcerptLength = 60;

    // The default encoder escapes for HTML, which would double the length of non-ASCII text.
    private static readonly JsonWriterOptions Compact = new() { Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping };

    /// <summary>A value that the generator wrote into the code.</summary>
    public static JsonElement Constant(string text)
    {
        using var document = JsonDocument.Parse(text, new() { MaxDepth = int.MaxValue });
        return document.RootElement.Clone();
    }

    public static JsonElement Of(Node? node) => Of(writer => Node.Write(node, writer));

    public static JsonElement Of(Action<Utf8JsonWriter> write) => Constant(Text(write));

    public static string Text(Action<Utf8JsonWriter> write)
    {
        using var scratch = Scratch.Take();
        write(scratch.Writer);
        return Encoding.UTF8.GetString(scratch.Written().Span);
    }

    /// <summary>A tree to edit of a module's <c>Data</c>, without its version.</summary>
    public static ObjectNode TreeOf(string data) => TreeOf(Constant(data));

    public static ObjectNode TreeOf(JsonElement data)
    {
        var tree = (ObjectNode)Node.Of(data)!;
        tree.Remove(Keys.Version);
        return tree;
    }

    /// <summary>Reads a module's data from a tree. The walk fails if that is too deep for an entry.</summary>
    public static object? Read(RecordShape shape, Node data, Walk walk, bool hasVersion = false)
    {
        using var scratch = Scratch.Take();
        Node.Write(data, scratch.Writer);
        try
        {
            // The list and the entry take two levels.
            using var document = JsonDocument.Parse(scratch.Written(), new() { MaxDepth = ModuleList.MaxDepth - 2 });
            return shape.Read(document.RootElement, walk, hasVersion);
        }
        catch (JsonException)
        {
            return walk.Fail($"it would nest over {ModuleList.MaxDepth} levels deep") ?? walk.Under(Keys.Data);
        }
    }

    public static string RawText(ref Utf8JsonReader reader)
    {
        using var document = JsonDocument.ParseValue(ref reader);
        return document.RootElement.GetRawText();
    }

    public static ReadOnlyMemory<byte> Write(Action<Utf8JsonWriter> write)
    {
        using var scratch = Scratch.Take();
        write(scratch.Writer);
        return scratch.Written().ToArray();
    }

    public static void WriteRaw(Utf8JsonWriter writer, IReadOnlyList<KeyValuePair<string, string>>? members)
    {
        foreach (var (key, value) in members ?? [])
        {
            writer.WritePropertyName(key);
            writer.WriteRawValue(value, skipInputValidation: true);
        }
    }

    /// <summary>The members of an object. Of a repeated key the last wins, as in <c>jsonb</c>.</summary>
    public static Dictionary<string, JsonElement> Members(JsonElement json)
    {
        var members = new Dictionary<string, JsonElement>();
        foreach (var member in json.EnumerateObject())
        {
            members[member.Name] = member.Value;
        }

        return members;
    }

    /// <summary>
    /// A text that is equal for two values exactly when they are equal: numbers by value, keys in any order.
    /// </summary>
    public static string Identity(JsonElement json) => json.ValueKind switch
    {
        JsonValueKind.Number => ExactNumber.Of(json).ToString(),
        JsonValueKind.String => Identity(json.GetString()!),
        JsonValueKind.Array => Ordered(json.EnumerateArray().Select(Identity)),
        JsonValueKind.Object =>
            Unordered(Members(json).Select(member => Identity(member.Key) + Identity(member.Value))),
        _ => json.GetRawText(),
    };

    public static string Identity(string text) => $"'{text.Length}:{text}";

    public static string Ordered(IEnumerable<string> identities) => $"[{string.Join(',', identities)}]";

    public static string Unordered(IEnumerable<string> identities) =>
        $"{{{string.Join(',', identities.Order(StringComparer.Ordinal))}}}";

    /// <summary>The text that <paramref name="decode"/> gives, unless it holds half a surrogate pair.</summary>
    public static string? Decoded(Func<string?> decode)
    {
        try
        {
            return decode();
        }
        catch (InvalidOperationException)
        {
            return null;
        }
    }

    /// <summary>
    /// Fails the walk at the first string or key with half a surrogate pair, or with a NUL unless that is allowed.
    /// </summary>
    public static bool CheckStrings(JsonElement json, Walk walk, bool allowsNul)
    {
        switch (json.ValueKind)
        {
            case JsonValueKind.String:
                Check(Decoded(json.GetString));
                break;
            case JsonValueKind.Array:
                var index = 0;
                foreach (var element in json.EnumerateArray())
                {
                    if (!CheckStrings(element, walk, allowsNul))
                    {
                        walk.Under(index);
                        break;
                    }

                    index++;
                }

                break;
            case JsonValueKind.Object:
                // A value that a repeated key replaces is not stored, so its NUL does no harm.
                var members = allowsNul
                    ? json.EnumerateObject().Select(member => (Decoded(() => member.Name), member.Value))
                    : Members(json).Select(member => ((string?)member.Key, member.Value));
                foreach (var (key, value) in members)
                {
                    if (!Check(key) || !CheckStrings(value, walk, allowsNul))
                    {
                        _ = key is null ? null : walk.Under(key);
                        break;
                    }
                }

                break;
        }

        return !walk.HasFailed;

        bool Check(string? text)
        {
            if (text is null)
            {
                walk.Fail("valid Unicode", "half a surrogate pair");
            }
            else if (!allowsNul && text.Contains('\0'))
            {
                walk.Fail("a string without NUL", Quote(text));
            }

            return !walk.HasFailed;
        }
    }

    /// <summary>A value for a message: short, and on one line.</summary>
    public static string Excerpt(JsonElement json) => json.ValueKind switch
    {
        JsonValueKind.Undefined => "no such key",
        JsonValueKind.Object => "an object",
        JsonValueKind.Array => "a list",
        JsonValueKind.String => Quote(json.GetString()!),
        _ => Shorten(json.GetRawText()),
    };

    /// <summary>Escapes only what JSON must, so that a path is spelled as <c>items validate</c> spells it.</summary>
    public static string Quote(string text)
    {
        var escaped = Shorten(text).EnumerateRunes().Select(rune =>
            rune.Value is < ' ' or '"' or '\\' ? Compact.Encoder!.Encode($"{rune}") : $"{rune}");
        return $"\"{string.Concat(escaped)}\"";
    }

    private static string Shorten(string text) =>
        text.Length <= ExcerptLength ? text : $"{string.Concat(text.EnumerateRunes().Take(ExcerptLength / 2))}..";

    /// <summary>A writer whose buffer the thread uses again, so its bytes are valid only until it is disposed.</summary>
    private sealed class Scratch : IDisposable
    {
        private const int SpareBytes = 64 * 1024;

        [ThreadStatic]
        private static Scratch? spare;

        private readonly ArrayBufferWriter<byte> buffer = new();

        private Scratch() => Writer = new(buffer, Compact);

        public Utf8JsonWriter Writer { get; }

        public static Scratch Take()
        {
            var scratch = spare ?? new();
            spare = null;
            return scratch;
        }

        public ReadOnlyMemory<byte> Written()
        {
            Writer.Flush();
            return buffer.WrittenMemory;
        }

        public void Dispose()
        {
            Writer.Reset();
            buffer.ResetWrittenCount();
            spare = buffer.Capacity <= SpareBytes ? this : null;
        }
    }
}
