namespace __Namespace__.Serialization;

using global::System;
using global::System.Globalization;
using global::System.Text.Json;

/// <summary>The digits, with no zero at either end, times ten to the exponent.</summary>
internal readonly record struct ExactNumber(bool IsNegative, string Digits, long Exponent)
{
    /// <summary>More than any 64-bit integer has, and fewer than an <see cref="Int128"/> can hold.</summary>
    private const int MaxIntegerDigits = 30;

    public static ExactNumber Of(JsonElement number)
    {
        var parts = number.GetRawText().Split('e', 'E');
        var (mantissa, exponent) = (parts[0], parts is [_, var power] ? power : "0");
        var point = mantissa.IndexOf('.');
        var all = mantissa.TrimStart('-').Replace(".", "");
        var head = all.TrimEnd('0');
        var shift = all.Length - head.Length - (point < 0 ? 0 : mantissa.Length - point - 1);
        var scale = Math.Clamp(double.Parse(exponent, CultureInfo.InvariantCulture), -1e15, 1e15);
        return head.Length == 0 ? new(false, "", 0) : new(mantissa[0] == '-', head.TrimStart('0'), (long)scale + shift);
    }

    /// <summary>The value of a number that is exactly whole, however it is written.</summary>
    public static Int128? Integer(JsonElement json)
    {
        if (json.ValueKind != JsonValueKind.Number)
        {
            return null;
        }

        if (json.TryGetInt64(out var plain))
        {
            return plain;
        }

        var (isNegative, digits, exponent) = Of(json);
        if (exponent < 0 || digits.Length + exponent > MaxIntegerDigits)
        {
            return null;
        }

        var size = Int128.Parse($"0{digits}{new string('0', (int)exponent)}", CultureInfo.InvariantCulture);
        return isNegative ? -size : size;
    }

    /// <summary>Reads an integer in its one decimal spelling: no plus sign, no leading zero, no <c>-0</c>.</summary>
    public static Int128? Integer(string text) =>
        Int128.TryParse(text, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out var value)
        && value.ToString(CultureInfo.InvariantCulture) == text ? value : null;

    public override string ToString() => FormattableString.Invariant($"{(IsNegative ? "-" : "")}0{Digits}e{Exponent}");
}
