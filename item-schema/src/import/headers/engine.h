// The engine's structs that the contract has no type of its own for, and those that a project's struct can derive from.
// Each has the properties that the converter writes.

USTRUCT() struct FTableRowBase {};

/** Unreal's FDataTableRowHandle. */
USTRUCT() struct FDataTableRowHandle { UPROPERTY() UDataTable* DataTable = nullptr; UPROPERTY() FName RowName; };

/** Unreal's FVector2f. */
USTRUCT() struct FVector2f { UPROPERTY() float X; UPROPERTY() float Y; };

/** Unreal's FVector3f. */
USTRUCT() struct FVector3f { UPROPERTY() float X; UPROPERTY() float Y; UPROPERTY() float Z; };

/** Unreal's FRotator3f. */
USTRUCT() struct FRotator3f { UPROPERTY() float Pitch; UPROPERTY() float Yaw; UPROPERTY() float Roll; };

/** Unreal's FIntVector. */
USTRUCT() struct FIntVector { UPROPERTY() int32 X; UPROPERTY() int32 Y; UPROPERTY() int32 Z; };

// The rest are only bases. A derived struct does not inherit a text format, so the converter writes it as an object.

USTRUCT() struct FGameplayTag { UPROPERTY(meta = (ItemType = "Tag")) FName TagName; };
USTRUCT() struct FGameplayTagContainer { UPROPERTY() TSet<FGameplayTag> GameplayTags; };
USTRUCT() struct FPrimaryAssetId { UPROPERTY() FPrimaryAssetType PrimaryAssetType; UPROPERTY() FName PrimaryAssetName; };
