namespace __Namespace__.Serialization;

using global::System;
using global::System.Globalization;
using global::System.Numerics;
using global::System.Text.Json;
using global::System.Text.RegularExpressions;

/// <summary>
/// The steps <c>scale</c> and <c>convert</c>. They work on a number's digits, and never on a double. Each gives
/// the JSON of its result, or <see langword="null"/> if it has none.
/// </summary>
internal static class Functions
{
    private const int MaxDigits = 1000;
    private const int QuotientPlaces = 30;

    public static string? Scale(JsonElement value, JsonElement by, BigInteger per, string? rounding)
    {
        if (Number(value) is not { } number)
        {
            return null;
        }

        var factor = ExactNumber.Of(by);
        var product = Plain(Digits(number) * Digits(factor), (int)(number.Exponent + factor.Exponent));
        var point = product.IndexOf('.');
        var places = point < 0 ? 0 : product.Length - point - 1;
        var dividend = BigInteger.Parse(product.Replace(".", ""), CultureInfo.InvariantCulture);
        if (rounding is null)
        {
            return Plain(dividend * BigInteger.Pow(10, QuotientPlaces) / per, -places - QuotientPlaces);
        }

        var divisor = per * BigInteger.Pow(10, places);
        var (whole, rest) = BigInteger.DivRem(dividend, divisor);
        var isAwayFromZero = rounding switch
        {
            "down" => rest.Sign < 0,
            "up" => rest.Sign > 0,
            _ => 2 * BigInteger.Abs(rest) >= divisor,
        };
        return Plain(isAwayFromZero ? whole + rest.Sign : whole, 0);
    }

    public static string? ToText(JsonElement value) => value.ValueKind switch
    {
        JsonValueKind.String => value.GetRawText(),
        JsonValueKind.True or JsonValueKind.False => $"\"{value.GetRawText()}\"",
        _ => Number(value) is { } number ? $"\"{Plain(Digits(number), (int)number.Exponent)}\"" : null,
    };

    public static string? ToNumber(JsonElement value) =>
        value.ValueKind == JsonValueKind.String && value.GetString() is { } text
        && Regex.IsMatch(text, @"^-?(0|[1-9][0-9]{0,999})(\.[0-9]{1,1000})?\z") ? text : null;

    public static string? ToInteger(JsonElement value, Int128 min, Int128 max)
    {
        var integer = value.ValueKind switch
        {
            JsonValueKind.True => 1,
            JsonValueKind.False => 0,
            JsonValueKind.String => ExactNumber.Integer(value.GetString()!),
            _ => ExactNumber.Integer(value),
        };
        return integer is { } whole && whole >= min && whole <= max ? whole.ToString(CultureInfo.InvariantCulture) : null;
    }

    public static string? ToBoolean(JsonElement value) =>
        (value.ValueKind == JsonValueKind.String && value.GetString() is "true" or "false" ? value.GetString() : ToInteger(value, 0, 1)) switch
        {
            "true" or "1" => "true",
            "false" or "0" => "false",
            _ => null,
        };

    private static ExactNumber? Number(JsonElement value) => value.ValueKind switch
    {
        JsonValueKind.Number when ExactNumber.Of(value) is var number
            && number.Exponent >= -MaxDigits
            && number.Exponent + number.Digits.Length <= MaxDigits => number,
        JsonValueKind.String when ToInteger(value, long.MinValue, ulong.MaxValue) is { } text =>
            ExactNumber.Of(Json.Constant(text)),
        _ => null,
    };

    private static BigInteger Digits(ExactNumber number) =>
        (number.IsNegative ? -1 : 1) * BigInteger.Parse($"0{number.Digits}", CultureInfo.InvariantCulture);

    /// <summary>The text of the digits times ten to the exponent, with no exponent and no needless zero.</summary>
    private static string Plain(BigInteger digits, int exponent)
    {
        var places = Math.Max(-exponent, 0);
        var size = BigInteger.Abs(digits) * BigInteger.Pow(10, Math.Max(exponent, 0));
        var text = size.ToString(CultureInfo.InvariantCulture).PadLeft(places + 1, '0');
        return (digits.Sign < 0 ? "-" : "") + $"{text[..^places]}.{text[^places..]}".TrimEnd('0').TrimEnd('.');
    }
}
