namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text;
using global::System.Text.Json;

/// <summary>Writes a list, and reads it back: so nothing is written that the reader would refuse.</summary>
internal static class ListWriter
{
    public static string Write(IReadOnlyList<ModuleEntry> entries)
    {
        var utf8 = WithinLimit(WriteNewest(entries));
        foreach (var (entry, written) in entries.Zip(ListReader.Read(utf8, ReadMode.Open)))
        {
            if (entry.IsRead && !written.IsRead)
            {
                throw Refusal(entry.Name, written.Problem);
            }
        }

        return Encoding.UTF8.GetString(WithinLimit(Downgrade.List(entries, utf8)).Span);
    }

    public static ReadOnlyMemory<byte> WriteNewest(IReadOnlyList<ModuleEntry> entries) => Json.Write(writer =>
    {
        writer.WriteStartArray();
        foreach (var entry in entries)
        {
            Write(entry, writer);
        }

        writer.WriteEndArray();
    });

    public static JsonException Refusal(string name, EntryProblem problem) => new($"{name}: {problem}");

    private static ReadOnlyMemory<byte> WithinLimit(ReadOnlyMemory<byte> utf8) =>
        utf8.Length <= ModuleList.MaxBytes ? utf8 : throw Decoding.TooLarge();

    private static void Write(ModuleEntry entry, Utf8JsonWriter writer)
    {
        if (!entry.IsRead)
        {
            writer.WriteRawValue(entry.RawJson, skipInputValidation: true);
            return;
        }

        var (type, walk) = (ModuleType.Of(entry.Module.GetType()), new Walk(ReadMode.Open));
        writer.WriteStartObject();
        writer.WriteString(Keys.Name, type.Name);
        writer.WritePropertyName(Keys.Data);
        type.ShapeAt(type.Newest)!.Write(entry.Module, writer, walk, type.Newest);
        if (walk.HasFailed)
        {
            throw Refusal(type.Name, walk.Problem);
        }

        Json.WriteRaw(writer, entry.UnknownKeys);
        writer.WriteEndObject();
    }
}
