namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text;
using global::System.Text.Json;

/// <summary>Writes a list and reads it back, so that nothing is written that the reader would refuse.</summary>
internal static class ListWriter
{
    public static string Write(IReadOnlyList<ModuleEntry> entries, Action<ModuleList.Stay> onStay)
    {
        var utf8 = WithinLimit(WriteNewest(entries));
        var written = ReadBack(entries, utf8);
        var hasCarried = false;
        for (var index = 0; index < written.Length; index++)
        {
            if (entries[index].Replaced is { } replaced && WithUnknownKeysOf(replaced, written[index]) is { } merged)
            {
                (written[index], hasCarried) = (merged, true);
            }
        }

        utf8 = hasCarried ? WithinLimit(WriteNewest(written)) : utf8;
        return Encoding.UTF8.GetString(WithinLimit(Downgrade.List(hasCarried ? ReadBack(written, utf8) : written, utf8, onStay)).Span);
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

    /// <summary>Reads each module back from the text that was written. Other entries are kept as they are.</summary>
    private static ModuleEntry[] ReadBack(IReadOnlyList<ModuleEntry> entries, ReadOnlyMemory<byte> utf8)
    {
        var written = ListReader.Read(utf8, ReadMode.Open);
        for (var index = 0; index < written.Length; index++)
        {
            written[index] = entries[index] is not { IsRead: true } entry ? entries[index]
                : written[index] is { IsRead: false } refused ? throw Refusal(entry.Name, refused.Problem)
                : written[index];
        }

        return written;
    }

    /// <summary>
    /// The entry with the unknown keys of the module that it replaced, or null if that module had none.
    /// </summary>
    private static ModuleEntry? WithUnknownKeysOf(StateModule replaced, ModuleEntry entry)
    {
        var (type, walk) = (ModuleType.Of(replaced.GetType()), new Walk(ReadMode.Open));
        var shape = type.ShapeAt(type.Newest)!;
        ObjectNode DataOf(StateModule module) => (ObjectNode)Node.Of(shape.ToJson(module, walk))!;
        var old = DataOf(replaced);
        if (walk.UnknownKeyCount == 0)
        {
            return null;
        }

        var now = DataOf(entry.Module!);
        UnknownKeys.Carry(shape, old, now);
        return new(type.Name, (StateModule)shape.Read(Json.Of(now), walk)!, entry.UnknownKeys);
    }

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
