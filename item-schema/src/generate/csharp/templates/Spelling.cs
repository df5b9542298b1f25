namespace __Namespace__.Serialization;

using global::System;
using global::System.Linq;
using global::System.Text;

/// <summary>The spellings that the game treats as the same.</summary>
internal static class Spelling
{
    /// <summary>
    /// Ignores the case of ASCII letters only, unlike <see cref="StringComparison.OrdinalIgnoreCase"/>.
    /// </summary>
    public static bool Same(string? text, string other) =>
        text?.Length == other.Length
            && (Ascii.EqualsIgnoreCase(text, other) || (!Ascii.IsValid(text) && Fold(text) == Fold(other)));

    public static string Fold(string text) => string.Create(text.Length, text, static (folded, source) =>
    {
        for (var index = 0; index < folded.Length; index++)
        {
            folded[index] = char.IsAsciiLetterUpper(source[index]) ? (char)(source[index] | 0x20) : source[index];
        }
    });

    /// <summary>Whether a step matches the text to that key: in any ASCII case, or as an exported tag.</summary>
    public static bool IsKey(string text, string key) => Same(text, key) || (text.StartsWith('(') && Same(text, $"(TagName=\"{key}\")"));

    /// <summary>
    /// Whether the text is that name in any ASCII case, with or without an <c>EEnumName::</c> before it.
    /// </summary>
    public static bool IsVariant(string text, string name) =>
        Same(text, name)
        || (text.Contains(':')
            && text.Split("::", 2) is [{ Length: > 0 } scope, var rest]
            && scope.All(one => !char.IsAscii(one) || char.IsAsciiLetterOrDigit(one) || one == '_')
            && Same(rest, name));
}
