namespace __Namespace__.Serialization;

using global::System;
using global::System.Globalization;
using global::System.Linq;
using global::System.Numerics;
using global::System.Text.Json;
using global::System.Text.RegularExpressions;
using static global::System.FormattableString;

/// <summary>
/// The step <c>convert</c>, for times, names and tags. Each function gives the JSON of its result, or
/// <see langword="null"/> if it has none. An instant counts from 1970.
/// </summary>
internal static class Conversions
{
    private const long Second = 1_000_000_000;
    private const int Tick = 100;
    private const long DurationSecondsLimit = 606_399_909_940;
    private const long TimespanDaysLimit = 10_000_000;

    private static readonly Int128 Epoch = (Int128)DateTime.UnixEpoch.Ticks * Tick;

    /// <summary>The function of a row of the plan.</summary>
    public static Func<JsonElement, string?> Of(JsonElement row)
    {
        string? Text(string name) => row.TryGetProperty(name, out var value) ? value.GetString() : null;

        var (to, unit, rounding) = (Text("to")!, Text("unit"), Text("round"));
        if (unit is null)
        {
            return value => ToTag(value, to);
        }

        if (to != "count")
        {
            var (by, per) = (Json.Constant(unit), to == "timespan" ? Tick : 1);
            return value => ExactNumber.Integer(Functions.Scale(value, by, per, rounding) ?? "") is { } steps
                && PrintTime(steps, to) is { } text ? $"\"{text}\"" : null;
        }

        var (one, length) = (Json.Constant("1"), BigInteger.Parse(unit, CultureInfo.InvariantCulture));
        var (min, max) = (ExactNumber.Integer(Text("min") ?? ""), ExactNumber.Integer(Text("max") ?? ""));
        var syntax = SyntaxOf(row);
        return value =>
        {
            if (value.ValueKind != JsonValueKind.String || Nanoseconds(value.GetString()!, syntax) is not { } nanos)
            {
                return null;
            }

            var count = Functions.Scale(Json.Constant(Invariant($"{nanos}")), one, length, rounding)!;
            return min is null || (ExactNumber.Integer(count) is { } whole && whole >= min && whole <= max) ? count : null;
        };
    }

    /// <summary>A timespan counts ticks, and the others nanoseconds.</summary>
    private static string? PrintTime(Int128 steps, string kind) => kind switch
    {
        "duration" when steps >= 0 && steps / Second < DurationSecondsLimit => Shape.PrintDuration(steps),
        "instant" when steps >= -Epoch && steps < ((Int128)(DateTime.MaxValue.Ticks + 1) * Tick) - Epoch => Shape.PrintInstant(steps + Epoch),
        "timespan" when Int128.Abs(steps / TimeSpan.TicksPerDay) < TimespanDaysLimit =>
            (steps < 0 ? "-" : "+") + new TimeSpan((long)steps).ToString(Shape.TimespanForm, CultureInfo.InvariantCulture),
        _ => null,
    };

    /// <summary>The patterns of a duration, a timespan and an instant, if this row of the plan reads times.</summary>
    public static Regex[] SyntaxOf(JsonElement row) =>
        row.TryGetProperty("syntax", out var all) ? [.. all.EnumerateArray().Select(pattern => new Regex(pattern.GetString()!))] : [];

    public static Int128? Nanoseconds(string text, Regex[] syntax)
    {
        text = Regex.Replace(text, @"^([0-9]{4})\.([0-9]{2})\.([0-9]{2})-([0-9]{2})\.([0-9]{2})\.([0-9]{2})\z", "$1-$2-$3T$4:$5:$6Z");
        return text.EndsWith('\n') ? null
            : syntax[0].IsMatch(text) ? Shape.ParseDuration(text)
            : syntax[1].IsMatch(text) ? (Int128)TimeSpan.ParseExact(text[1..], Shape.TimespanForm, CultureInfo.InvariantCulture).Ticks * (text[0] == '-' ? -Tick : Tick)
            : syntax[2].IsMatch(text) ? Shape.ParseInstant(text) - Epoch
            : null;
    }

    private static string? ToTag(JsonElement value, string kind)
    {
        if (value.ValueKind == JsonValueKind.Object
            && value.EnumerateObject().Where(member => Spelling.IsKey(member.Name, "tagName")).ToArray() is [var only])
        {
            value = only.Value;
        }

        if (value.ValueKind != JsonValueKind.String || value.GetString() is not { Length: > 0 } text || text.Contains('\0'))
        {
            return null;
        }

        var exported = Regex.Match(text, "^\\([Tt][Aa][Gg][Nn][Aa][Mm][Ee]=\"([^\"]*)\"\\)\\z");
        var inner = !exported.Success ? text : exported.Groups[1].Length > 0 ? exported.Groups[1].Value : "None";
        var isTag = inner.Split('.').All(part => part.Length > 0 && !part.Any(c => c is <= ' ' or ',' or '"' or '\''));
        var json = $"\"{JsonEncodedText.Encode(isTag ? inner : text, global::System.Text.Encodings.Web.JavaScriptEncoder.UnsafeRelaxedJsonEscaping)}\"";
        return kind == "name" ? json : !isTag ? null : kind == "tag" ? json : $"{{\"tagName\":{json}}}";
    }
}
