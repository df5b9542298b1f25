// Every type and initializer that can be written back as a header.

#pragma once

#include "CoreMinimal.h"
#include "Misc/EngineVersionComparison.h"
#include "Kit.generated.h"

static_assert(!UE_VERSION_OLDER_THAN(5, 8, 0));

constexpr int32 MaxRank = 2 * (3 + 2);

UENUM()
enum class EGrip : uint8
{
	/** One hand. */
	Single,
	Double UMETA(DisplayName = "Two, together", Hidden), // Both hands.
};

UENUM()
enum class EMetal : uint8
{
	None = 0,
	Iron = 1 << 0,
	Gold = 0x10 UMETA(ToolTip = "Soft."),
	MAX UMETA(Hidden)
};

USTRUCT()
struct FKitPart
{
	GENERATED_BODY()

	UPROPERTY() int32 Wear = 3;
	UPROPERTY() FString Maker;
};

USTRUCT()
struct FModuleBase
{
	GENERATED_BODY()

	UPROPERTY() int32 SchemaVersion = 1;
};

/**
 * A kit.
 *
 * It has one of each.
 */
USTRUCT(BlueprintType, meta = (DisplayName = "Kit (whole)"))
struct alignas(8) GAME_API FKit final : public FModuleBase
{
	GENERATED_BODY()

public:
	FKit() : Rank(MaxRank), Reach{1.5, 2} { Owner = TEXT("No \"one\"\n\u00e9"); }
	explicit FKit(int32 InRank) : Rank(InRank) {}
	bool operator==(const FKit& Other) const { return Rank == Other.Rank && Owner[0] != '}'; }

	UPROPERTY(EditAnywhere, meta = (ClampMin = "-1", ClampMax = 10, UIMax = "5"))
	int32 Rank = 0;
	UPROPERTY() FVector2D Reach;
	UPROPERTY() FString Owner;

private:
	UPROPERTY() uint8 bBound : 1 = 1;
	UPROPERTY() uint16 ItemID = 65'535u;
	UPROPERTY() int64 Debt = MIN_int64;
	UPROPERTY() int64 Seed;
	UPROPERTY(meta = (ClampMin = "0.0", ClampMax = "0.1")) float Chance = .1f;
	UPROPERTY() double Scale = -1e-3;
	UPROPERTY() EGrip Grip = EGrip::Double;
	UPROPERTY() EMetal Metal = {};
	UPROPERTY() FName Slot = NAME_None;
	UPROPERTY() FText Title = NSLOCTEXT("Kit", "Title", "A kit");
	UPROPERTY() FGuid Guid = FGuid(1, 2, 3, 0xFFFFFFFF);
	UPROPERTY() FDateTime Made = FDateTime(2026, 1, 31);
	UPROPERTY() FTimespan Cooldown = FTimespan::FromMinutes(-1.5);
	UPROPERTY() FPrimaryAssetId Asset = FPrimaryAssetId(TEXT("Kit:Basic"));
	UPROPERTY() FGameplayTag Tag = FGameplayTag::EmptyTag;
	UPROPERTY() FGameplayTagContainer Tags = {};
	UPROPERTY() FColor Dye = FColor(1, 2, 3);
	UPROPERTY() FLinearColor Glow = FLinearColor::Red;
	UPROPERTY() FIntPoint Size = FIntPoint(2, INDEX_NONE);
	UPROPERTY() FRotator Turn = FRotator::ZeroRotator;
	UPROPERTY() FVector_NetQuantize Offset = FVector(2.0);
	UPROPERTY() FQuat Spin;
	UPROPERTY() FTransform Pose = FTransform::Identity;
	UPROPERTY() TObjectPtr<class UTexture2D> Icon = nullptr;
	UPROPERTY() const UObject* Giver;
	UPROPERTY() TSubclassOf<AActor> Actor;
	UPROPERTY() FKitPart Handle = FKitPart();
	UPROPERTY() TArray<FKitPart> Parts;
	UPROPERTY(meta = (ClampMax = "9")) int32 Charges[2] = {1, 2};
	UPROPERTY() TSet<FName> Names = {TEXT("b"), "A"};
	UPROPERTY() TMap<FGameplayTag, float> Stats = {{FGameplayTag::RequestGameplayTag("Stat.Luck"), 1}};
	UPROPERTY() TMap<EGrip, FText> Hints;
	UPROPERTY() TMap<int16, TSoftObjectPtr<UObject>> Sounds;
	UPROPERTY() TOptional<int32> Uses;
	UPROPERTY() TOptional<FString> Motto = NullOpt;
	UPROPERTY(meta = (ItemType = "Handle")) FString Parent;
	UPROPERTY(meta = (ItemType = "Decimal", ItemMultipleOf = "0.5", ClampMin = "0")) double Price = 1.5;
	UPROPERTY(meta = (ItemRequired, ItemPattern = "^[a-z]+$", ItemMaxLen = "8", ItemKey = "CODE")) FString Code;
	UPROPERTY(meta = (ItemKeyType = "Uuid", ItemMaxLen = "3")) TMap<FString, bool> Votes;
	UPROPERTY(meta = (ItemOmitNone)) TOptional<EGrip> Spare;
	UPROPERTY(meta = (ItemOmitNone)) TArray<FString> Perks;
	UPROPERTY(meta = (ItemNullable, ItemCaseSensitive)) TMap<FString, int32> Marks;
	UPROPERTY(meta = (ClampMin = "0.00001", ClampMax = "100000000000000000000")) float Rate = 1;
	UPROPERTY() FVector3f Aim{ForceInit};
	UPROPERTY() FDataTableRowHandle Row;
	UPROPERTY(meta = (ItemRequired, ClampMin = "1")) uint8 Level = 1;
};
