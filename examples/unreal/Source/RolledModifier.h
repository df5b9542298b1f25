#pragma once

#include "CoreMinimal.h"
#include "RolledModifier.generated.h"

/** A modifier with its rolled strength. */
USTRUCT(BlueprintType)
struct REMNANT_API FRolledModifier
{
	GENERATED_BODY()

	/** Which modifier it is. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Modifier")
	FName ModifierID;

	/** How good a roll it could have. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Modifier", meta = (ClampMin = "0", ClampMax = "10"))
	int32 Tier = 0;

	/** What was rolled. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Modifier")
	float Value = 0.f;

	bool IsValid() const { return !ModifierID.IsNone(); }
};
