namespace __Namespace__.Serialization;

using global::System;
using global::System.Globalization;
using global::System.Numerics;
using global::System.Text.Json;
using static global::System.FormattableString;

internal abstract partial class Shape
{
    public static Shape Boolean { get; } = new BooleanShape();

    /// <summary>
    /// An integer in a range. If only some numbers of the range pass, <paramref name="expected"/> says which.
    /// They are multiples of <paramref name="step"/>, which is 0 if they stand for variants.
    /// </summary>
    public static Shape Integer<T>(T min, T max, string? expected = null, Func<T, bool>? passes = null, ulong step = 1)
        where T : IBinaryInteger<T> =>
        new IntegerShape<T>(Int128.CreateChecked(min), Int128.CreateChecked(max), expected, passes, step);

    /// <summary>A 32-bit float. The bounds are the shortest decimals of two floats, as in the schema.</summary>
    public static Shape Single(double min = -3.4028235e38, double max = 3.4028235e38) => new SingleShape(min, max);

    public static Shape Double(double min = double.MinValue, double max = double.MaxValue) => new DoubleShape(min, max);

    public static Shape Decimal(decimal min, decimal max, decimal? step = null) => new DecimalShape(min, max, step);

    /// <summary>Fails the walk on a number that JSON cannot hold.</summary>
    private bool IsFinite(double value, Walk walk)
    {
        if (!double.IsFinite(value))
        {
            walk.Fail(Expected, Invariant($"{value}"));
        }

        return !walk.HasFailed;
    }

    /// <summary>The multiple of the step, within the range, that is nearest to the number times the factor.</summary>
    private static BigInteger? NearestMultiple(JsonElement number, string factor, BigInteger min, BigInteger max, BigInteger step) =>
        Functions.Scale(number, Json.Constant(factor), step, "nearest") is { } steps
            ? BigInteger.Clamp(BigInteger.Parse(steps, CultureInfo.InvariantCulture) * step, min + ((step - (min % step)) % step), max - (((max % step) + step) % step))
            : null;

    private static string? NearestFloat(JsonElement number, double min, double max) =>
        double.Parse(number.GetRawText(), CultureInfo.InvariantCulture) is var value && (value < min || value > max)
            ? Invariant($"{Math.Clamp(value, min, max)}")
            : null;

    private sealed class BooleanShape : Shape
    {
        private static readonly object True = true;
        private static readonly object False = false;

        public override string Expected => "true or false";

        public override object? Read(JsonElement json, Walk walk) => json.ValueKind switch
        {
            JsonValueKind.True => True,
            JsonValueKind.False => False,
            _ => walk.Fail(Expected, json),
        };

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk) =>
            writer.WriteBooleanValue((bool)value);

        protected override object RuleValueOf(object value) => RuleValue.Of((bool)value);
    }

    private sealed class IntegerShape<T>(Int128 min, Int128 max, string? expected, Func<T, bool>? passes, ulong step) : Shape
        where T : IBinaryInteger<T>
    {
        public override string Expected => expected ?? Invariant($"an integer from {min} to {max}");

        public override bool IsInteger => true;

        public override object? Read(JsonElement json, Walk walk) =>
            (walk.IsLenient && json.ValueKind == JsonValueKind.String
                ? Parse(json.GetString()!, walk)
                : Within(ExactNumber.Integer(json)))
            ?? walk.Fail(Expected, json);

        public override string? NearestAllowed(JsonElement number) => step == 0 || Within(ExactNumber.Integer(number)) is not null
            ? null
            : NearestMultiple(number, "1", min, max, step)?.ToString(CultureInfo.InvariantCulture);

        public override object? Parse(string text, Walk walk) => Within(ExactNumber.Integer(text));

        public override string Format(object value) => ((T)value).ToString(null, CultureInfo.InvariantCulture);

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk) =>
            writer.WriteRawValue(Format(value), skipInputValidation: true);

        protected override object RuleValueOf(object value) => Int128.CreateTruncating((T)value);

        private object? Within(Int128? number) =>
            number is { } value && value >= min && value <= max && passes?.Invoke(T.CreateTruncating(value)) != false
                ? T.CreateTruncating(value)
                : null;
    }

    private sealed class SingleShape(double min, double max) : Shape
    {
        // A cast would round a second time, which can give the bound's neighbour.
        private readonly float lowest = float.Parse(Invariant($"{min}"), CultureInfo.InvariantCulture);
        private readonly float highest = float.Parse(Invariant($"{max}"), CultureInfo.InvariantCulture);

        public override string Expected => Invariant($"a number from {min} to {max}");

        public override object? Read(JsonElement json, Walk walk)
        {
            if (json.ValueKind != JsonValueKind.Number
                || !json.TryGetSingle(out var value)
                || value < lowest
                || value > highest)
            {
                return walk.Fail(Expected, json);
            }

            // A number just past a bound may round to that bound. The game accepts it, and the schema does not.
            var isPast = (value == lowest && json.GetDouble() < min) || (value == highest && json.GetDouble() > max);
            return isPast && !walk.IsLenient ? walk.Fail(Expected, json) : value;
        }

        public override string? NearestAllowed(JsonElement number) => NearestFloat(number, min, max);

        public override string Identity(object? value) => value is 0f ? "0" : base.Identity(value);

        protected override object RuleValueOf(object value) => RuleValue.Rank((float)value);

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk)
        {
            if (IsFinite((float)value, walk))
            {
                writer.WriteNumberValue((float)value);
            }
        }
    }

    private sealed class DoubleShape(double min, double max) : Shape
    {
        public override string Expected => Invariant($"a number from {min} to {max}");

        public override object? Read(JsonElement json, Walk walk) =>
            json.ValueKind == JsonValueKind.Number && json.TryGetDouble(out var value) && value >= min && value <= max
                ? value
                : walk.Fail(Expected, json);

        public override string? NearestAllowed(JsonElement number) => NearestFloat(number, min, max);

        public override string Identity(object? value) => value is 0d ? "0" : base.Identity(value);

        protected override object RuleValueOf(object value) => RuleValue.Rank((double)value);

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk)
        {
            if (IsFinite((double)value, walk))
            {
                writer.WriteNumberValue((double)value);
            }
        }
    }

    private sealed class DecimalShape(decimal min, decimal max, decimal? step) : Shape
    {
        private const int Places = 6;
        private const long Scale = 1_000_000;

        public override string Expected => step is not null
            ? Invariant($"a multiple of {step} from {min} to {max}")
            : Invariant($"a number from {min} to {max} with at most {Places} decimal places");

        /// <summary>Reads the number's nearest double, since that is how Unreal prints a decimal.</summary>
        public override object? Read(JsonElement json, Walk walk)
        {
            if (json.ValueKind != JsonValueKind.Number
                || !json.TryGetDouble(out var nearest)
                || Math.Abs(nearest) > int.MaxValue)
            {
                return walk.Fail(Expected, json);
            }

            var millionths = (long)Math.Round(nearest * Scale);
            var value = (decimal)millionths / Scale;
            return (double)millionths / Scale == nearest && value >= min && value <= max && (value % step ?? 0) == 0
                ? value
                : walk.Fail(Expected, json);
        }

        public override string? NearestAllowed(JsonElement number) =>
            NearestMultiple(number, "1e6", new(min * Scale), new(max * Scale), new((step * Scale) ?? 1)) is { } count
                ? Invariant($"{(decimal)count / Scale}")
                : null;

        protected override object RuleValueOf(object value) => RuleValue.Rank(Math.Round((double)(decimal)value * Scale) / Scale);

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk)
        {
            var rounded = decimal.Round((decimal)value, Places);
            if (rounded == (decimal)value)
            {
                writer.WriteNumberValue(rounded);
            }
            else
            {
                walk.Fail(Expected, Invariant($"{value}"));
            }
        }
    }
}
