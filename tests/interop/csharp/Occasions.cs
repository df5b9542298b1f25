using System;
using System.Linq;
using System.Runtime.CompilerServices;
using Trading;

/// <summary>An occasion as a caller gives it.</summary>
internal static partial class Checks
{
    public static void Occasions()
    {
        var item = ModuleList.Parse(
            """[{"StructName": "Kit", "Data": {"schemaVersion": 1, "owner": "7", "at": "2026-01-31T12:00:00Z"}}]""", ReadMode.Strict);
        var now = new DateTimeOffset(2026, 1, 31, 15, 0, 0, TimeSpan.FromHours(2));
        Require(item.Validate(new Occasion.Trade { Seller = 7, Now = now }).IsValid);
        Require(item.ValidateChange(item, new Occasion.Trade { Seller = 8, Now = now }).Violations is [{ Rule: "own" }]);

        // The compiler demands every member that has this attribute.
        var values = typeof(Occasion.Trade).GetProperties();
        Require(values.Length == 2 && values.All(value => value.IsDefined(typeof(RequiredMemberAttribute), false)));
        Thrown<ArgumentNullException>(() => item.ValidateNew(null!));

        Thrown<ArgumentException>(() => item.ValidateNew(new Occasion.Mail { Zone = default, To = [] }));
        Thrown<ArgumentException>(() => item.ValidateNew(new Occasion.Mail { Zone = "A", To = null! }));
        Thrown<ArgumentException>(() => item.ValidateNew(new Occasion.Mail { Zone = "A", To = [-1] }));
        Require(item.ValidateNew(new Occasion.Mail { Zone = "A", To = [1] }).IsValid);
    }
}
