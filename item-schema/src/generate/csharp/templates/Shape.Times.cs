namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Globalization;
using global::System.Linq;
using global::System.Text;
using global::System.Text.Json;
using global::System.Text.RegularExpressions;
using static global::System.FormattableString;

internal abstract partial class Shape
{
    private const long Second = 1_000_000_000;
    private const long Day = 86_400 * Second;
    internal const string TimespanForm = "dddddddd'.'hh':'mm':'ss'.'fffffff'00'";

    public static Shape Date(string expected, string pattern) =>
        Text(expected, pattern, text => ParseDate(text), value => Invariant($"{value:O}"));

    public static Shape Instant(string expected, string pattern) => new TimeShape<DateTimeOffset>(
        expected, Matcher(pattern), ParseInstant, PrintInstant, ticks => new(ticks, TimeSpan.Zero), value => value.UtcTicks);

    public static Shape Duration(string expected, string pattern) =>
        new TimeShape<TimeSpan>(expected, Matcher(pattern), ParseDuration, PrintDuration, TimeSpan.FromTicks, value => value.Ticks);

    public static Shape Timespan(string expected, string pattern) => Text(
        expected,
        pattern,
        text => TimeSpan.ParseExact(text[1..], TimespanForm, null, text[0] == '-' ? TimeSpanStyles.AssumeNegative : TimeSpanStyles.None),
        value => ((TimeSpan)value < TimeSpan.Zero ? "-" : "+") + ((TimeSpan)value).ToString(TimespanForm, CultureInfo.InvariantCulture));

    private static long Digits(ReadOnlySpan<char> text) => long.Parse(text, NumberStyles.None, CultureInfo.InvariantCulture);

    /// <summary>The digits after a point, as nanoseconds.</summary>
    private static long Fraction(string digits) => Digits(digits.PadRight(9, '0').AsSpan(0, 9));

    private static string PrintFraction(Int128 nanos) => Invariant($".{nanos % Second:D9}").TrimEnd('0').TrimEnd('.');

    private static DateOnly ParseDate(string text) => DateOnly.ParseExact(text, "O", CultureInfo.InvariantCulture);

    /// <summary>Nanoseconds since the year 1. .NET's own parser takes no leap second, and no offset past 14 hours.</summary>
    internal static Int128 ParseInstant(string text)
    {
        var zone = text[^1] is 'Z' or 'z' ? text.Length - 1 : text.Length - 6;
        var offset = text[zone] switch { '+' => Minutes(zone + 1), '-' => -Minutes(zone + 1), _ => 0 };
        var seconds = ((Minutes(11) - offset) * 60) + Digits(text.AsSpan(17, 2));
        return ((Int128)ParseDate(text[..10]).DayNumber * Day) + (seconds * Second) + Fraction(text[19..zone].TrimStart('.'));

        long Minutes(int start) => (Digits(text.AsSpan(start, 2)) * 60) + Digits(text.AsSpan(start + 3, 2));
    }

    internal static string PrintInstant(Int128 nanos) => Invariant($"{new DateTime((long)(nanos / 100)):s}{PrintFraction(nanos)}Z");

    /// <summary>The duration in nanoseconds. Its pattern has checked that any years and months are 0.</summary>
    internal static Int128 ParseDuration(string text) =>
        Regex.Matches(text, "([0-9]+)(?:[.,]([0-9]+))?([A-Z])").Aggregate(Int128.Zero, (sum, part) =>
        {
            var seconds = part.Groups[3].Value switch { "W" => 604_800, "D" => 86_400, "H" => 3600, "M" => 60, _ => 1 };
            return sum + ((((Int128)Digits(part.Groups[1].ValueSpan) * Second) + Fraction(part.Groups[2].Value)) * seconds);
        });

    /// <summary>A duration that is negative or too long comes out as a text that its pattern refuses.</summary>
    internal static string PrintDuration(Int128 nanos)
    {
        var (text, left) = (new StringBuilder(nanos < 0 ? "-P" : "P"), Int128.Abs(nanos));
        Part('D', Day, 999_999);
        text.Append(left > 0 || nanos == 0 ? "T" : "");
        Part('H', 3600 * Second, 99_999_999);
        Part('M', 60 * Second, 999_999_999);
        return text.Append(left > 0 || nanos == 0 ? Invariant($"{left / Second}{PrintFraction(left)}S") : "").ToString();

        void Part(char letter, long unit, long most)
        {
            var count = Int128.Min(left / unit, most);
            left -= count * unit;
            text.Append(count > 0 ? Invariant($"{count}{letter}") : "");
        }
    }

    /// <summary>
    /// A time. .NET counts ticks of 100 nanoseconds, so the walk passes finer digits to the enclosing record.
    /// </summary>
    private sealed class TimeShape<T>(
        string expected,
        Func<string, bool> isMatch,
        Func<string, Int128> parse,
        Func<Int128, string> print,
        Func<long, T> fromTicks,
        Func<T, long> ticksOf) : Shape
        where T : struct
    {
        public override string Expected => expected;

        public override object? Read(JsonElement json, Walk walk) =>
            (json.ValueKind == JsonValueKind.String ? Parse(json.GetString()!, walk) : null) ?? walk.Fail(Expected, json);

        public override object? Parse(string text, Walk walk)
        {
            if (!isMatch(text))
            {
                return null;
            }

            var (ticks, nanos) = Int128.DivRem(parse(text), 100);
            (walk.Times ??= new()).Add((long)ticks, (int)nanos);
            return fromTicks((long)ticks);
        }

        public override string Identity(object? value) => Invariant($"{ticksOf((T)value!)}");

        /// <summary>The time in microseconds, which for an instant count from 1970.</summary>
        protected override object RuleValueOf(object value) =>
            (Int128)((ticksOf((T)value) / 10) - (value is DateTimeOffset ? DateTime.UnixEpoch.Ticks / 10 : 0));

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk)
        {
            var ticks = ticksOf((T)value);
            var nanos = walk.Times?.Take(ticks) ?? 0;
            walk.WrittenTimes?.Add((ticks, nanos));
            writer.WriteStringValue(print(((Int128)ticks * 100) + nanos));
        }
    }
}

/// <summary>The nanoseconds past the tick of each time under one key, in the order in which they were read.</summary>
internal sealed class Remainders
{
    private readonly Dictionary<long, Queue<int>> byTicks = [];

    public bool AreNeeded { get; private set; }

    public void Add(long ticks, int nanos)
    {
        AreNeeded |= nanos != 0;
        byTicks.TryAdd(ticks, new());
        byTicks[ticks].Enqueue(nanos);
    }

    public int Take(long ticks) => byTicks.TryGetValue(ticks, out var queue) && queue.TryDequeue(out var nanos) ? nanos : 0;

    public Remainders Copy()
    {
        var copy = new Remainders();
        foreach (var (ticks, queue) in byTicks)
        {
            copy.byTicks[ticks] = new(queue);
        }

        return copy;
    }
}
