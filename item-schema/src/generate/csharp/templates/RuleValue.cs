namespace __Namespace__.Serialization;

using global::System;

/// <summary>
/// The values of rules: null, <see cref="True"/>, <see cref="False"/>, an <see cref="Int128"/>, a string, an array or
/// <see cref="Members"/>. Values that the contract treats as equal are equal in this form.
/// </summary>
internal static class RuleValue
{
    public static readonly object True = true;
    public static readonly object False = false;
    public static readonly object Error = new();

    public static object Of(bool truth) => truth ? True : False;

    /// <summary>
    /// An integer that sorts as the number does. The bits of a positive double increase with its value.
    /// </summary>
    public static object Rank(double value) => (Int128)(BitConverter.DoubleToInt64Bits(Math.Abs(value)) * (value < 0 ? -1 : 1));

    public static object?[] Sorted(object?[] values)
    {
        Array.Sort(values, Compare);
        return values;
    }

    /// <summary>A total order. Strings go by code point, and false comes before true.</summary>
    public static int Compare(object? a, object? b) => (a, b) switch
    {
        (string x, string y) => CompareText(x, y),
        (Int128 x, Int128 y) => x.CompareTo(y),
        (Members x, Members y) => CompareAll(x.Keys, y.Keys) is not 0 and var order ? order : CompareAll(x.Values, y.Values),
        (object?[] x, object?[] y) => CompareAll(x, y),
        _ => Kind(a) - Kind(b),
    };

    private static int Kind(object? value) => value switch { null => 0, false => 1, true => 2, string => 3, _ => 4 };

    private static int CompareAll(object?[] a, object?[] b)
    {
        var order = a.Length - b.Length;
        for (var index = 0; order == 0 && a != b && index < a.Length; index++)
        {
            order = Compare(a[index], b[index]);
        }

        return order;
    }

    private static int CompareText(string a, string b)
    {
        var same = a.AsSpan().CommonPrefixLength(b);
        return same == a.Length || same == b.Length ? a.Length - b.Length : Weight(a[same]) - Weight(b[same]);

        static int Weight(char unit) => char.IsSurrogate(unit) ? unit + 0x10000 : unit;
    }

    /// <summary>An object. The keys of a map are sorted.</summary>
    internal sealed class Members(string[] keys, object?[] values, bool isMap = false)
    {
        public string[] Keys => keys;

        public object?[] Values => values;

        /// <summary>The index of a key, which is negative if there is no such key.</summary>
        public int IndexOf(string key)
        {
            if (isMap)
            {
                return Array.BinarySearch(keys, key, StringComparer.Ordinal);
            }

            var index = keys.Length - 1;
            while (index >= 0 && keys[index] != key)
            {
                index--;
            }

            return index;
        }
    }
}
