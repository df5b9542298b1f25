// `judge NAMESPACE MODE` prints what the reader makes of each list, given as a line of hex.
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
    typeof(Checks).GetMethod(name)!.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null);
    return;
}

var mode = Enum.Parse(Type.GetType($"{args[1]}.ReadMode", throwOnError: true)!, args[2]);
var parse = Type.GetType($"{args[1]}.ModuleList")!.GetMethod("Parse", [typeof(ReadOnlyMemory<byte>), mode.GetType()])!;
while (Console.ReadLine() is { } line)
{
    Console.WriteLine(JsonSerializer.Serialize(Judge(Convert.FromHexString(line))));
}

object? Judge(ReadOnlyMemory<byte> payload)
{
    dynamic list;
    try
    {
        list = parse.Invoke(null, BindingFlags.DoNotWrapExceptions, null, [payload, mode], null)!;
    }
    catch (JsonException)
    {
        return null;
    }

    var entries = ((IEnumerable<dynamic>)list.Entries).Select(entry =>
        new { name = entry.Name, valid = entry.IsValid, read = entry.IsRead, path = entry.Problem?.Path, message = entry.Problem?.Message });
    return new { entries, written = list.ToJson() };
}
