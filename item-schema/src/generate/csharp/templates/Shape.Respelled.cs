namespace __Namespace__.Serialization;

using global::System;
using global::System.Globalization;
using global::System.Text.Json;
using global::System.Text.RegularExpressions;

internal abstract partial class Shape
{
    /// <summary>
    /// Adds a spelling: a lenient walk also accepts a string that matches <paramref name="pattern"/> and is valid after
    /// the replacement. A replacement that starts with <c>\U</c> is put in upper case. <c>\Y</c> makes a duration
    /// from three groups: years of 365 days, further days and the rest.
    /// </summary>
    public Shape Or(string pattern, string replacement) => new RespelledShape(this, pattern, replacement);

    private sealed class RespelledShape(Shape inner, string pattern, string replacement) : Shape
    {
        private readonly Lazy<Regex> regex = new(() => new(pattern[..^1] + @"\z", RegexOptions.Compiled));

        public override string Expected => inner.Expected;

        public override object? Read(JsonElement json, Walk walk) =>
            walk.IsLenient && json.ValueKind == JsonValueKind.String
                ? Parse(json.GetString()!, walk) ?? walk.Fail(Expected, json)
                : inner.Read(json, walk);

        public override string Identity(object? value) => inner.Identity(value);

        public override object? Parse(string text, Walk walk) =>
            inner.Parse(text, walk)
                ?? (walk.IsLenient && regex.Value.Match(text) is { Success: true } match ? inner.Parse(Replace(match), walk) : null);

        public override string? Format(object value) => inner.Format(value);

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk) => inner.WriteValue(value, writer, walk);

        protected override object? RuleValueOf(object value) => inner.RuleValueOf(value);

        private static int Number(Group digits) => digits.Success ? int.Parse(digits.ValueSpan, CultureInfo.InvariantCulture) : 0;

        private string Replace(Match match) => replacement switch
        {
            @"\Y" => FormattableString.Invariant($"P{(365 * Number(match.Groups[1])) + Number(match.Groups[2])}D{match.Groups[3].Value}"),
            ['\\', 'U', .. var rest] => match.Result(rest).ToUpperInvariant(),
            _ => match.Result(replacement),
        };
    }
}
