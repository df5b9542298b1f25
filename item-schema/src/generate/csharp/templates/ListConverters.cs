namespace __Namespace__.Serialization;

using global::System;
using global::System.Text.Json;
using global::System.Text.Json.Serialization;

/// <summary>Reads and writes a <see cref="ModuleList"/> inside a message, as the list itself.</summary>
/// <param name="mode">What is valid beyond the contract.</param>
public class ModuleListConverter(ReadMode mode) : JsonConverter<ModuleList>
{
    /// <summary>Reads in <see cref="ReadMode.Open"/>, which is the mode of a list that names no converter.</summary>
    public ModuleListConverter()
        : this(ReadMode.Open)
    {
    }

    /// <inheritdoc/>
    public override ModuleList Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        ModuleList.Parse(Json.RawText(ref reader), mode);

    /// <inheritdoc/>
    public override void Write(Utf8JsonWriter writer, ModuleList value, JsonSerializerOptions options) =>
        writer.WriteRawValue(value.ToJson(), skipInputValidation: true);
}

/// <summary>Reads in <see cref="ReadMode.Strict"/>. Name it in a <see cref="JsonConverterAttribute"/> on a property.</summary>
public sealed class StrictModuleListConverter() : ModuleListConverter(ReadMode.Strict);

/// <summary>Reads and writes a module of any type as one entry of a list, with its name and version.</summary>
public sealed class StateModuleConverter : JsonConverter<StateModule>
{
    /// <inheritdoc/>
    public override StateModule Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
    {
        if (ModuleList.Parse($"[{Json.RawText(ref reader)}]", ReadMode.Strict).Entries is not [var entry])
        {
            throw new JsonException($"This entry is split into several modules. Read its list as a {nameof(ModuleList)}.");
        }

        return entry.IsRead ? entry.Module : throw ListWriter.Refusal(entry.Name ?? nameof(StateModule), entry.Problem);
    }

    /// <inheritdoc/>
    public override void Write(Utf8JsonWriter writer, StateModule value, JsonSerializerOptions options) =>
        writer.WriteRawValue(ModuleList.Empty.With(value).ToJson().AsSpan()[1..^1], skipInputValidation: true);
}

/// <summary>Writes any object of the contract as its own type would. Nothing in that JSON names the type.</summary>
public sealed class ItemDataConverter : JsonConverter<ItemData>
{
    /// <inheritdoc/>
    public override ItemData Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        throw new NotSupportedException($"An {nameof(ItemData)} cannot be read. Declare the value with its own type.");

    /// <inheritdoc/>
    public override void Write(Utf8JsonWriter writer, ItemData value, JsonSerializerOptions options) =>
        new Converter<ItemData>(value.GetType()).Write(writer, value, options);
}
