using System;
using System.Text.Json;

internal static partial class Checks
{
    public static void PrintCatalog()
    {
        try
        {
            var sword = Game.System.Json.ItemCatalog.Parse(Console.In.ReadToEnd())["sword"];
            var price = FormattableString.Invariant($"{sword.Get<Game.System.Json.Value2>()!.Prices["gold"]}");
            string? Name(string language) => sword.Text("Display.name", language);
            Console.WriteLine(string.Join('|', sword.Id, price, Name("pt_BR"), Name("de-at"), Name("de"), sword.Text("Display.description", "pt")));
        }
        catch (JsonException error)
        {
            Console.WriteLine(error.Message);
        }
    }
}
