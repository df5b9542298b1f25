namespace __Namespace__.Serialization;

using global::System;
using global::System.Buffers;
using global::System.Globalization;
using global::System.Linq;
using global::System.Text;
using global::System.Text.Json;
using global::System.Text.RegularExpressions;

internal abstract partial class Shape
{
    /// <summary>A string with a syntax of its own. <paramref name="convert"/> gives its value.</summary>
    public static Shape Text(string expected, string pattern, Func<string, object> convert, Func<object, string>? print = null)
    {
        var isMatch = Matcher(pattern);
        return new StringShape(expected, text => isMatch(text) ? convert(text) : null, print);
    }

    public static Shape String(long min = 0, long max = long.MaxValue)
    {
        var length = new Length(min, max);
        return new StringShape($"a string{length.Of("character")} without NUL", text => length.Admits(text) ? text : null);
    }

    /// <summary>
    /// A string that matches a pattern. With a <c>$</c> it cannot end in a newline, since engines disagree on that
    /// case.
    /// </summary>
    public static Shape Matching(string pattern, string table, bool hasEnd, long min = 0, long max = long.MaxValue)
    {
        var length = new Length(min, max);
        var automaton = new Lazy<Automaton>(() => new(Json.Constant(table)));
        return new StringShape(
            $"a string{length.Of("character")} that matches /{pattern}/",
            text => length.Admits(text) && !(hasEnd && text.EndsWith('\n')) && automaton.Value.IsFoundIn(text) ? text : null);
    }

    /// <summary>
    /// Compiles the pattern of a kind of string, so that its last <c>$</c> does not match before a final newline.
    /// </summary>
    private static Func<string, bool> Matcher(string pattern)
    {
        var regex = new Lazy<Regex>(() => new(pattern[..^1] + @"\z", RegexOptions.Compiled | RegexOptions.ExplicitCapture));
        return text => regex.Value.IsMatch(text);
    }

    /// <summary>Whether the text has no half of a surrogate pair, which the writer would replace with U+FFFD.</summary>
    private static bool IsUnicode(ReadOnlySpan<char> text)
    {
        while (Rune.DecodeFromUtf16(text, out _, out var length) == OperationStatus.Done)
        {
            text = text[length..];
        }

        return text.IsEmpty;
    }

    /// <summary>How many code points, elements or keys there may be.</summary>
    private readonly record struct Length(long Min, long Max)
    {
        public bool IsAny => this is (0, long.MaxValue);

        public bool Contains(int count) => count >= Min && count <= Max;

        public bool Admits(string text) => !text.Contains('\0') && (IsAny || Contains(text.EnumerateRunes().Count()));

        public string Of(string unit) => this switch
        {
            { IsAny: true } => "",
            (0, _) => $" of at most {Count(Max, unit)}",
            (_, long.MaxValue) => $" of at least {Count(Min, unit)}",
            _ => Min == Max ? $" of exactly {Count(Min, unit)}" : $" of {Min} to {Count(Max, unit)}",
        };

        private static string Count(long count, string unit) => count == 1 ? $"1 {unit}" : $"{count} {unit}s";
    }

    private sealed class StringShape(string expected, Func<string, object?> parse, Func<object, string>? print = null) : Shape
    {
        public override string Expected => expected;

        public override object? Read(JsonElement json, Walk walk) =>
            (json.ValueKind == JsonValueKind.String ? parse(json.GetString()!) : null) ?? walk.Fail(Expected, json);

        public override string Identity(object? value) =>
            Json.Identity(value is Tag tag ? tag.Folded : Format(value!)!);

        public override object? Parse(string text, Walk walk) => parse(text);

        public override string? Format(object value)
        {
            var text = print?.Invoke(value) ?? Convert.ToString(value, CultureInfo.InvariantCulture);
            return IsUnicode(text) ? text : null;
        }

        protected override object? RuleValueOf(object value) => value switch
        {
            string => value,
            Tag tag => tag.Folded,
            TimeSpan span => (Int128)(span.Ticks / 10),
            _ => Format(value),
        };

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk)
        {
            if (Format(value) is { } text)
            {
                writer.WriteStringValue(text);
            }
            else
            {
                walk.Fail("valid Unicode", "half a surrogate pair");
            }
        }
    }
}
