// A backend whose messages hold generated types from another assembly. It reads a message from each
// line, and prints it again by reflection and by source generation.

using System;
using System.Collections.Generic;
using System.Text.Json;
using System.Text.Json.Serialization;
using Every;

var reflection = new JsonSerializerOptions(JsonSerializerDefaults.Web) { DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull };
while (Console.ReadLine() is { } line)
{
    foreach (var options in new[] { reflection, Context.Default.Options })
    {
        try
        {
            var message = JsonSerializer.Deserialize<Message>(line, options)!;
            Console.WriteLine(JsonSerializer.Serialize(message with { Any = message.Gem }, options));
        }
        catch (JsonException error)
        {
            Console.WriteLine(error.Message);
        }
    }
}

internal sealed record Message(
    ModuleList? Saved,
    [property: JsonConverter(typeof(Every.Serialization.StrictModuleListConverter))] ModuleList? Traded,
    StateModule? Module,
    Gem? Gem,
    ItemData? Any,
    Dictionary<Element, int>? ByElement,
    Dictionary<Tag, int>? ByTag,
    Dictionary<Level, int>? ByLevel)
{
    public bool? IsValid => (Saved ?? Traded)?.IsValid;
}

[JsonSourceGenerationOptions(JsonSerializerDefaults.Web, DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull)]
[JsonSerializable(typeof(Message))]
internal sealed partial class Context : JsonSerializerContext;
