// `judge NAMESPACE MODE` prints what the reader makes of each list, given as a line of hex.
// `rules NAMESPACE` prints the violations of each item, as `rules.rs` has them.
// `clients NAMESPACE` prints the answer to each exchange of `tests/conformance/src/clients.rs`.
// `check NAME` runs one method of Checks.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.Json;

// Nothing that is read or written may depend on the culture.
var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
(culture.NumberFormat.NumberDecimalSeparator, culture.NumberFormat.NegativeSign) = (",", "~");
CultureInfo.CurrentCulture = culture;

if (args is ["check", var name])
{
    Type.GetType("Checks")!.GetMethod(name)!.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null);
    return;
}

var modes = Type.GetType($"{args[1]}.ReadMode", throwOnError: true)!;
var parse = Type.GetType($"{args[1]}.ModuleList")!.GetMethod("Parse", [typeof(ReadOnlyMemory<byte>), modes])!;
Console.InputEncoding = new System.Text.UTF8Encoding();
while (Console.ReadLine() is { } line)
{
    var result = args[0] == "clients" ? Exchange(JsonDocument.Parse(line).RootElement)
        : args[0] == "rules" ? Violations(JsonDocument.Parse(line).RootElement) : Judge(Convert.FromHexString(line));
    Console.WriteLine(JsonSerializer.Serialize(result));
}

dynamic Parse(ReadOnlyMemory<byte> payload, string mode) =>
    parse.Invoke(null, BindingFlags.DoNotWrapExceptions, null, [payload, Enum.Parse(modes, mode)], null)!;

object Exchange(JsonElement exchange)
{
    string? Text(string key) => exchange.GetProperty(key).GetString();
    dynamic client = Type.GetType($"{args[1]}.ModuleList+Client")!.GetMethod("Find")!.Invoke(null, [Text("client")])!;
    var stored = Parse(System.Text.Encoding.UTF8.GetBytes(Text("stored")!), "Open,Lenient");
    string served = stored.ToJson(client);
    var merged = stored.Merge(Text("incoming") ?? Text("sent") ?? served, client, Text("sent") ?? served);
    var findings = ((IEnumerable<dynamic>)merged.Findings).Select(one => $"{one.Module} {one.Rule}{(one.Path == "" ? "" : " at ")}{one.Path}");
    return new { served, merged = merged.List.ToJson(), isChanged = merged.IsChanged, findings };
}

object Violations(JsonElement item)
{
    dynamic? ListAt(int index, string mode) => item[index].GetString() is { } text ? Parse(System.Text.Encoding.UTF8.GetBytes(text), mode) : null;
    var list = ListAt(0, item[2].GetBoolean() ? "Strict" : "Open,Lenient")!;
    var (before, trade) = (ListAt(1, "Open,Lenient"), item[3].GetString() is { } given ? Trade(given) : null);
    IEnumerable<dynamic> all = (trade is null
        ? before is null ? list.ValidateNew() : list.ValidateChange(before)
        : before is null ? list.ValidateNew((dynamic)trade) : list.ValidateChange(before, (dynamic)trade)).Violations;
    return all.Select(violation => new string[] { violation.Rule, violation.Message });
}

object Trade(string given)
{
    var (values, trade) = (JsonDocument.Parse(given).RootElement, Activator.CreateInstance(Type.GetType($"{args[1]}.Occasion+Trade")!)!);
    foreach (var property in trade.GetType().GetProperties())
    {
        var value = values.GetProperty(property.Name.ToLowerInvariant());
        property.SetValue(trade, property.Name switch
        {
            "Grace" => System.Xml.XmlConvert.ToTimeSpan(value.GetString()!),
            "Span" => TimeSpan.Parse(value.GetString()![..^2], CultureInfo.InvariantCulture),
            "Guid" => Guid.Parse(value.GetString()!),
            _ => value.Deserialize(property.PropertyType, new JsonSerializerOptions(JsonSerializerDefaults.Web)),
        });
    }

    return trade;
}

object? Judge(ReadOnlyMemory<byte> payload)
{
    dynamic list;
    try
    {
        list = Parse(payload, args[2]);
    }
    catch (JsonException)
    {
        return null;
    }

    var entries = ((IEnumerable<dynamic>)list.Entries).Select(entry =>
        new { name = entry.Name, valid = entry.IsValid, read = entry.IsRead, path = entry.Problem?.Path, message = entry.Problem?.Message });
    // A delegate for any object is also one for the namespace's own type.
    var stays = new List<string>();
    string written = list.ToJson(new Action<object>(stay => stays.Add(((dynamic)stay).Name)));
    return new { entries, written, stays };
}
