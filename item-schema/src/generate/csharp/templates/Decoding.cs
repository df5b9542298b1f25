namespace __Namespace__.Serialization;

using global::System;
using global::System.Text;
using global::System.Text.Json;
using global::System.Text.Unicode;

/// <summary>Brings any input to valid UTF-8 within the size limit.</summary>
internal static class Decoding
{
    private static readonly Encoding StrictUtf8 = new UTF8Encoding(false, throwOnInvalidBytes: true);
    private static readonly Encoding LittleEndian = new UnicodeEncoding(false, false, throwOnInvalidBytes: true);
    private static readonly Encoding BigEndian = new UnicodeEncoding(true, false, throwOnInvalidBytes: true);

    public static ReadOnlyMemory<byte> ToUtf8(ReadOnlyMemory<byte> bytes)
    {
        // UTF-16 takes at most twice the bytes of UTF-8, and its mark.
        if (bytes.Length > (2 * ModuleList.MaxBytes) + 2)
        {
            throw TooLarge();
        }

        var utf8 = bytes.Span switch
        {
            [0xEF, 0xBB, 0xBF, ..] => bytes[3..],
            [0xFF, 0xFE, .. var rest] => FromUtf16(rest, LittleEndian),
            [0xFE, 0xFF, .. var rest] => FromUtf16(rest, BigEndian),
            _ => bytes,
        };
        if (utf8.Length > ModuleList.MaxBytes)
        {
            throw TooLarge();
        }

        return Utf8.IsValid(utf8.Span) ? utf8 : throw new JsonException("The list is not valid UTF-8.");
    }

    public static ReadOnlyMemory<byte> ToUtf8(string text)
    {
        ArgumentNullException.ThrowIfNull(text);
        try
        {
            return text.Length > ModuleList.MaxBytes + 1 ? throw TooLarge() : StrictUtf8.GetBytes(text);
        }
        catch (EncoderFallbackException error)
        {
            throw new JsonException("The list is not valid UTF-16.", error);
        }
    }

    public static JsonException TooLarge() => new($"The list is over {ModuleList.MaxBytes >> 20} MiB.");

    private static ReadOnlyMemory<byte> FromUtf16(ReadOnlySpan<byte> bytes, Encoding encoding)
    {
        try
        {
            return ToUtf8(encoding.GetString(bytes));
        }
        catch (DecoderFallbackException error)
        {
            throw new JsonException("The list is not valid UTF-16.", error);
        }
    }
}
